// Plays the other extensions that Fleet works beside: a linter, a test runner, a build log, an agent and its model.
const { appendFileSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { monitorEventLoopDelay } = require('node:perf_hooks');
const vscode = require('vscode');

const shared = (name) => join(process.env.NEIGHBOUR_FOLDER, name);
const replies = () => JSON.parse(readFileSync(shared('replies.json'), 'utf8'));
const inProject = (path) => vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, path);
const line = (number) => new vscode.Range(number - 1, 0, number - 1, 20);
const stalls = monitorEventLoopDelay({ resolution: 1 });

const commands = {
  watchStalls: () => stalls.enable(),
  reportStall: () => writeFileSync(shared('stall.txt'), String(stalls.max / 1e6)),

  log() {
    const channel = vscode.window.createOutputChannel('Build');
    channel.appendLine('Error: the build log says no\n    at total (/ci/src/cart.js:2:16)');
    channel.show();
  },

  /** In plain text, where no language server's late errors can cancel a request for Quick Fixes. */
  underline() {
    const error = Object.assign(new vscode.Diagnostic(line(1), 'The linter says no.'), { source: 'lint', code: 7 });
    vscode.languages.createDiagnosticCollection().set(inProject('prices.txt'), [error]);
    return vscode.window.showTextDocument(inProject('prices.txt'));
  },

  failTest() {
    const controller = vscode.tests.createTestController('neighbour', 'Neighbour');
    const test = Object.assign(controller.createTestItem('one', 'counts every unit', inProject('check.js')), {
      range: line(2),
    });
    controller.items.add(test);
    const run = controller.createTestRun(new vscode.TestRunRequest([test]));
    const location = new vscode.Location(test.uri, line(3));
    run.failed(test, Object.assign(new vscode.TestMessage('The runner says 5 is not 10.'), { location }));
    run.end();
  },

  debug() {
    const [folder] = vscode.workspace.workspaceFolders;
    const program = inProject('pay.js').fsPath;
    const launch = { type: 'node', request: 'launch', name: 'pay', program };
    return vscode.debug.startDebugging(folder, launch);
  },
};

const model = {
  provideLanguageModelChatInformation: () => [
    {
      id: 'one',
      name: 'Neighbour One',
      family: 'one',
      version: '1',
      maxInputTokens: 100_000,
      maxOutputTokens: 10_000,
      capabilities: { toolCalling: true, imageInput: true },
      isDefault: true,
      isUserSelectable: true,
    },
  ],

  /** Records the request, and plays the reply whose turn it is. */
  async provideLanguageModelChatResponse(_model, messages, { tools }, progress) {
    const parts = messages.flatMap(({ content }) => content);
    const text = parts.flatMap((part) => part.content ?? [part]).map(({ value }) => value ?? '');
    const request = { at: Date.now(), text: text.join('\n'), tools: tools?.map(({ name }) => name) };
    appendFileSync(shared('requests.jsonl'), `${JSON.stringify(request)}\n`);

    const turn = messages.filter(({ role }) => role === vscode.LanguageModelChatMessageRole.Assistant).length;
    const reply = replies()[turn];
    if (reply.text) progress.report(new vscode.LanguageModelTextPart(reply.text));
    for (const [index, { name, input }] of (reply.calls ?? []).entries())
      progress.report(new vscode.LanguageModelToolCallPart(`call-${turn}-${index}`, name, input));
  },

  provideTokenCount: async () => 100,
};

exports.activate = () => {
  for (const [name, run] of Object.entries(commands)) vscode.commands.registerCommand(`neighbour.${name}`, run);
  // The chat takes its default model from this vendor alone.
  vscode.lm.registerLanguageModelChatProvider('copilot', model);
  // With no default participant, the chat offers only to set up Copilot. This one is the least that an agent can be.
  vscode.chat.createChatParticipant('neighbour.chat', async ({ toolInvocationToken }, _context, stream, token) => {
    for (const { name, input } of replies().flatMap(({ calls }) => calls)) {
      const { content } = await vscode.lm.invokeTool(`fleet_${name}`, { input, toolInvocationToken }, token);
      appendFileSync(shared('requests.jsonl'), `${JSON.stringify({ text: content[0].value })}\n`);
    }
    stream.markdown('The agent has finished.');
  });
  // The chat lists a model only once something has asked for it.
  vscode.lm.selectChatModels();
};
