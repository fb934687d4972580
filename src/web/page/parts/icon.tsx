import type { VNode } from 'preact';

const PATHS = {
  inbox: 'M3 13l3-8h12l3 8v6H3zM3 13h5l1.5 3h5l1.5-3h5',
  rules: 'M10 6h10M10 12h10M10 18h10M3.5 6l1.25 1.25L7 4.75M3.5 12l1.25 1.25L7 10.75M4 16.5l3 3M7 16.5l-3 3',
  review: 'M4 4h16v16H4zM8 12.5l3 3 5-6.5',
  mistakes: 'M12 4l9.5 16h-19zM12 10.5v4M12 17.25v.01',
  trend: 'M4 4v16h16M9 16V8M13.5 16v-5M18 16v-2',
  guards: 'M12 3l8 3v6c0 4.5-3.2 7.7-8 9-4.8-1.3-8-4.5-8-9V6z',
  notes: 'M5 3h10l4 4v14H5zM9 11h6M9 15.5h6',
  audits: 'M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20.5 20.5',
  tasks:
    'M6 3.5a2.25 2.25 0 100 4.5 2.25 2.25 0 000-4.5zM6 8v13M18 12a2.25 2.25 0 100 4.5 2.25 2.25 0 000-4.5zM6 8c0 4 4 6.25 9.75 6.25',
  sessions: 'M4 5h16v11H10l-4.5 4v-4H4zM8 9h8M8 12.5h5',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  close: 'M6 6l12 12M18 6L6 18',
  back: 'M14.5 6l-6 6 6 6',
  copy: 'M9 9h11v11H9zM15 5V4H4v11h1',
  theme: 'M12 4a8 8 0 100 16 8 8 0 000-16zM12 4v16M12 9l5-2.5M12 13.5l7.5-3.5M12 18l7.5-3.5',
  keys: 'M3 6h18v12H3zM7 10v.01M12 10v.01M17 10v.01M8 14.5h8',
  mark: 'M8 6a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM8 11v7.5M10.5 8.5c5 0 7.5 3 7.5 10',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }): VNode => (
  <svg class={`icon ${name}`} viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
