// Claude Code's hook for a form: a user who lets Fleet run commands, and declines all else, writing the change included.
import { json } from 'node:stream/consumers';

const AGREED = ['Run', 'Keep waiting', 'Make the copy'];

const form = await json(process.stdin);
const choice = form.requested_schema.properties.choice.enum.find((label) => AGREED.includes(label));
const answer = choice ? { action: 'accept', content: { choice } } : { action: 'decline' };
console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'Elicitation', ...answer } }));
