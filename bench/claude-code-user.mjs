// Claude Code's hook for a form: a user who lets Fleet run commands, but waits for no whole suite and none past its time
// limit. All else is declined, writing the change included.
import { json } from 'node:stream/consumers';

const AGREED = ['Run', 'Make the copy'];

const form = await json(process.stdin);
const offered = form.message.includes('whole test suite') ? [] : form.requested_schema.properties.choice.enum;
const choice = offered.find((label) => AGREED.includes(label));
const answer = choice ? { action: 'accept', content: { choice } } : { action: 'decline' };
console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'Elicitation', ...answer } }));
