import { ordinaryDatabase } from '../../support/cloudformation';
import { fileWith, HERE, lakelinks } from '../../support/command-line';

test('a sound JSON template loads no other parser, and no code for accounts', async () => {
  const loaded: string[] = [];
  for (const name of ['yaml', 'jsonc-parser', 'tinyglobby', '../../../src/analysis/verify/rules']) {
    jest.doMock(name, () => loaded.push(name));
  }
  const file = fileWith('t.json', { Resources: { Sales: ordinaryDatabase('sales') } });

  expect([(await lakelinks(['check', file, ...HERE])).exitCode, loaded]).toEqual([0, []]);
});
