import { dig, isObject, JsonObject } from '../../../analysis/template';
import { TAG_CASE_KEY } from '../../../catalog';

/**
 * A grant's definition with its tags in the case that its metadata records. The constructs write tags in lower case,
 * which would replace an adopted grant. Unlike an override, this follows a later edit of the tags.
 */
export function withDeployedTagCase(definition: JsonObject): JsonObject {
  const deployed = dig(definition, 'Metadata', TAG_CASE_KEY);
  if (!Array.isArray(deployed)) return definition;
  const among = (spellings: unknown, text: unknown): unknown =>
    [spellings].flat().find((each) => typeof each === 'string' && each.toLowerCase() === text) ?? text;
  const respell = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(respell);
    if (!isObject(value)) return value;
    const { TagKey, TagValues } = value;
    const tag = deployed.find((each) => String(dig(each, 'TagKey')).toLowerCase() === TagKey);
    if (!tag || !Array.isArray(TagValues)) {
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, respell(item)]));
    }
    return { ...value, TagKey: tag.TagKey, TagValues: TagValues.map((each) => among(tag.TagValues, each)) };
  };
  return { ...definition, Properties: respell(definition.Properties) };
}
