import { Catalogue } from '../../src/models/catalogue';
import { PrivateCopy } from '../../src/project/copy/private-copy';
import { Project } from '../../src/project/project';
import { ProjectSecrets } from '../../src/project/project-secrets';
import { anthropicProvider } from '../../src/providers/anthropic/provider';
import { ruleFor } from '../../src/runners/permission';
import { History } from '../../src/runs/history';

/** A host whose user gives `answers` by kind of question, and no to the rest. `asked` collects the questions. */
export function hostFor({ roots, home, server, answers = {}, allow = [], granted = [], asked = [], ...more }) {
  let permissions = { commands: allow.map(ruleFor), alone: false, granted };
  const key = async () => more.key?.() ?? server.key;
  const projectSecrets = new ProjectSecrets(roots, () => [server.key]);
  return {
    models: new Catalogue([anthropicProvider({ name: '', baseUrl: server.url, key })], more.settings),
    history: new History(home, roots),
    copy: new PrivateCopy(roots, home, { secrets: projectSecrets }),
    openProject: () => Project.open(roots, more.buffers, projectSecrets),
    async ask(question) {
      asked.push(question);
      const given = answers[question.kind] ?? 'no';
      const answered = typeof given === 'function' ? await given(question) : given;
      return typeof answered === 'string' ? { choice: answered } : answered;
    },
    unattended: more.unattended,
    permissions: () => permissions,
    savePermissions: (changed) => (permissions = changed),
    secrets: () => [server.key],
    projectSecrets,
  };
}
