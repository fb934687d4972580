import { render } from 'preact';
import { refresh } from './api.ts';
import { App } from './app.tsx';

const REFRESH_AFTER_MS = 5000;

// Agents work while the person is in another window.
let leftAt = Date.now();
addEventListener('blur', () => {
  leftAt = Date.now();
});
addEventListener('focus', () => {
  if (Date.now() - leftAt > REFRESH_AFTER_MS) void refresh();
});

render(<App />, document.body.appendChild(document.createElement('div')));
