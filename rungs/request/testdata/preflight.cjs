// Reads [{buy, request}] on standard input, and prints what the SDK's preflight says of each.
const { decomposeUpdateMediaBuy, preflightUpdateMediaBuy } = require('@adcp/sdk');

const cases = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
const verdicts = cases.map(({ buy, request }) => ({
  actions: decomposeUpdateMediaBuy(buy, request).actions.map(found => found.action),
  ok: preflightUpdateMediaBuy(buy, request).ok,
}));
process.stdout.write(JSON.stringify(verdicts));
