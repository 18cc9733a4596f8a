import { quote } from '../../../catalog';
import { guidePage, Problem, Rule } from '../../findings';
import { Comparison } from '../comparison';
import { placeSite, where } from '../describe-account';

export const pendingInvitation: Rule<Comparison> = {
  name: 'pending-invitation',
  finds: 'A RAM invitation to a Lake Formation share that is not accepted yet. An error if the templates link to or grant on anything of its sender, and otherwise a warning.',
  why: 'Nothing in the share can be seen or granted until then, and the invitation expires.',
  fix: "Accept it, in the target's Region.",
  page: guidePage('accepting-ram-invite'),
  *check({ declared, survey }: Comparison): Generator<Problem> {
    const users = [...declared.links, ...declared.knownGrants];
    for (const reading of survey.readings) {
      for (const { arn, sender, shareName } of reading.invitations?.filter(({ status }) => status === 'PENDING') ?? []) {
        const user = users.find((site) => {
          const { object, region } = 'target' in site ? site.target : site;
          return site.place.account === reading.account && region === reading.region && object.catalogId === sender;
        });
        yield {
          severity: user ? 'error' : 'warning',
          at: user ?? placeSite(reading),
          keys: [{ detail: arn }],
          message: `In ${where(reading)}, the invitation from account ${sender} to share ${quote(shareName)} is not accepted yet.`,
          fix: `If you expect it, accept it before it expires: aws ram accept-resource-share-invitation --region ${reading.region} `
            + `--resource-share-invitation-arn ${/^[\w:/-]+$/.test(arn) ? arn : '<its ARN>'}`,
        };
      }
    }
  },
};
