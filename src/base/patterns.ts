import picomatch from 'picomatch';

function globsOf(given: string): string[] {
  const pattern = given.replace(/^\.\//, '');
  if (/^\/.+\/$/.test(pattern)) return [`**${pattern}**/*`];
  const glob = /^\*[^/]*\/?$/.test(pattern) ? `**/${pattern}` : pattern.replace(/^\//, '');
  if (glob.endsWith('/')) return [`${glob}**/*`];
  return glob.includes('*') ? [glob] : [glob, `${glob}/**/*`];
}

/** Tests a path from the top of the project against `folder/`, `/segment/` at any depth, `*.ext` anywhere, globs and paths. */
export function matcher(patterns: string[]): (path: string) => boolean {
  const globs = patterns.flatMap(globsOf).filter(Boolean);
  // Parentheses are common in folder names, and have no meaning in Git's patterns either.
  const escaped = globs.map((glob) => glob.replace(/[()]/g, '\\$&'));
  const matches = picomatch(escaped, { dot: true, nonegate: true, noextglob: true });
  return (path) => matches(path.normalize());
}
