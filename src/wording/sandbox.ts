// The sandbox in the user's words. This file also runs in the page.
import { t } from '@vscode/l10n';
import type { Need, Obstacle } from '../schemas/access';
import type { Proof } from '../schemas/proof';

const NEEDS_LISTED = 5;

export const describeNeeds = (needs: Need[]): string =>
  needs
    .slice(0, NEEDS_LISTED)
    .map(
      ({ kind, what }) =>
        ({
          network: what ? t('the network ({0})', what) : t('the network'),
          read: t('to read {0}', what),
          write: t('to write in {0}', what),
          variable: t('the secret variable {0}', what),
        })[kind],
    )
    .join(t('; '));

export const describeObstacle = (obstacle: Obstacle): string =>
  ({
    notInstalled: t(
      'There is no sandbox for commands here: install bubblewrap, as with “sudo apt install bubblewrap”.',
    ),
    restricted: t(
      'This system does not let the sandbox start: on Ubuntu, give bwrap an AppArmor profile, and in a container, allow user namespaces.',
    ),
    unsupported: t('This system has no sandbox for commands: on Windows, open the project in WSL to get one.'),
  })[obstacle];

export const describeSandbox = (sandbox: NonNullable<Proof['sandbox']>): string =>
  ({
    on: t('The checks ran in a sandbox.'),
    withNetwork: t('The checks ran in a sandbox, with the network.'),
    off: t('The checks ran without a sandbox.'),
  })[sandbox];
