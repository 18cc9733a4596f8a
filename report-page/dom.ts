import { Target } from './addresses';
import { addresses } from './report';

export type Child = Node | string | undefined | false | readonly Child[];

/** An element, from a tag and its classes such as `p.note`. A string child is always text, and never markup. */
export function el(selector: string, ...children: Child[]): HTMLElement {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const add = (child: Child): void => {
    if (typeof child === 'string' || child instanceof Node) element.append(child);
    else if (child) child.forEach(add);
  };
  add(children);
  return element;
}

export function withAttributes<T extends Element>(element: T, attributes: Readonly<Record<string, string>>): T {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** A link to a page of the report. The names in its address are percent-encoded. */
export function linkTo(target: Target, ...children: Child[]): HTMLElement {
  return withAttributes(el('a', children), { href: addresses.of(target) });
}

export function button(selector: string, onClick: () => void, ...children: Child[]): HTMLElement {
  const element = withAttributes(el(selector, children), { type: 'button' });
  element.addEventListener('click', onClick);
  return element;
}

export function searchBox(label: string, onInput: (text: string) => void): HTMLInputElement {
  const attributes = { 'type': 'search', 'placeholder': label, 'aria-label': label, 'spellcheck': 'false' };
  const input = withAttributes(document.createElement('input'), attributes);
  input.addEventListener('input', () => onInput(input.value));
  return input;
}
