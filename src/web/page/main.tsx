import { render } from 'preact';
import { App } from './app.tsx';
import { stayCurrent } from './live.ts';

stayCurrent();
render(<App />, document.body.appendChild(document.createElement('div')));
