import { t } from '@vscode/l10n';
import type { ReactNode } from 'react';
import { Icon } from '../parts/icon';

export function Welcome(): ReactNode {
  const ways = {
    // There a plain right-click in the terminal copies or pastes.
    terminal: navigator.userAgent.includes('Windows')
      ? t(
          'Right-click an error in an editor, or Shift+right-click one in the terminal, and choose Diagnose with Fleet.',
        )
      : t('Right-click an error in the terminal or an editor, and choose Diagnose with Fleet.'),
    comment: t('Or describe the problem below. Type @ to name a file, or paste a screenshot.'),
    shield: t('Your files change only when you accept the diff.'),
  };
  return (
    <div className="welcome">
      <span className="logo" />
      <h1>{t('What is broken?')}</h1>
      <p className="muted">
        {t('Your strongest model finds the root cause, cheaper workers make the fix, and Fleet checks it.')}
      </p>
      <ul>
        {Object.entries(ways).map(([icon, text]) => (
          <li key={icon} className="with-icon">
            <Icon name={icon} />
            <span>{text}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
