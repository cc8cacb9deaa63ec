import { config } from '@vscode/l10n';
import { flushSync } from 'react-dom';
import { createRoot } from 'react-dom/client';
import { post } from '../host';
import { App } from './app';
import { keepFocus, reportFocus } from './focus';
import '../styles/index.css';

config({ contents: document.getElementById('l10n')!.textContent });
// The extension answers at once, so every part must be listening before the page says that it is ready.
flushSync(() => createRoot(document.getElementById('root')!).render(<App />));
keepFocus();
reportFocus();
post({ type: 'ready' });
