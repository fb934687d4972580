import { Signal } from './signal.ts';

/** A choice that the browser keeps, where it lets a page keep anything. The first is the default. */
function setting<const Choice extends string>(name: string, choices: [Choice, ...Choice[]]): Signal<Choice> {
  const signal = new Signal(choices[0]);
  try {
    signal.value = choices.find((choice) => choice === localStorage.getItem(name)) ?? choices[0];
    signal.subscribe(() => localStorage.setItem(name, signal.value));
  } catch {
    // It then lasts as long as the page.
  }
  return signal;
}

export const theme = setting('theme', ['system', 'light', 'dark']);

/** Speech input types letters, so there has to be a way to switch single keys off. */
export const shortcuts = setting('shortcuts', ['on', 'off']);
