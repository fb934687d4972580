import type { Context } from '../base/context.ts';
import { encodingFault } from '../base/encoding.ts';
import { didYouMean } from '../base/suggest.ts';
import { brief } from '../base/text.ts';
import { skillNames } from '../setup/index.ts';
import { examplesIn } from './examples.ts';
import { frontMatterOf } from './front-matter.ts';
import { type LinkFault, Links } from './links.ts';
import { type Outline, outlineOf } from './markdown.ts';
import { isInUnderscoreFolder, type ProjectMap, pathOf, textOf } from './pages.ts';
import { Tree } from './tree.ts';

export interface Problem {
  /** From the top of the project. */
  file: string;
  line: number;
  kind: LinkFault['kind'] | 'front_matter' | 'encoding' | 'example' | 'skill';
  problem: string;
}

export interface Inspection {
  /** How many were checked. */
  pages: number;
  links: number;
  problems: Problem[];
}

/** A skill that the team keeps in an agent's own folder. */
const TRACKED_SKILL = /^\.[\w-]+\/skills\/([^/]+)\/SKILL\.md$/;

interface Page {
  file: string;
  publish: boolean;
  /** In its front matter. */
  fault?: { line: number; problem: string } | null;
  outline: Outline;
  /** The first line that is not UTF-8, or 0. */
  unreadable: number;
}

async function problemsOn(context: Context, page: Page, links: Links, skills: string[]): Promise<Problem[]> {
  const { file, publish, fault, outline, unreadable } = page;
  const found: Problem[] = [];
  const add = (line: number, kind: Problem['kind'], problem: string): void => {
    found.push({ file, line, kind, problem: problem.replace(/(?<![.?])$/, '.') });
  };
  if (fault) add(fault.line, 'front_matter', fault.problem);
  for (const { line, text } of outline.links) {
    const wrong = links.faultOf(text, file, publish);
    if (wrong) add(line, wrong.kind, `"${brief(text, 200)}" ${wrong.why}`);
  }
  // A misread letter breaks a link that looks right in the editor.
  if (unreadable && found.length) add(unreadable, 'encoding', 'This is not UTF-8. Save the page as UTF-8');
  for (const { line, text } of outline.undefinedLabels)
    add(line, 'dead_link', `Nothing defines [${text}]. If it is no link, write it as code`);
  for (const { line, text } of outline.skills.filter(({ text }) => !skills.includes(text)))
    add(line, 'skill', `The agents have no skill "${text}" here.${didYouMean(text, skills)}`);
  for (const { line, args } of outline.fences.flatMap(examplesIn)) {
    const wrong = await context.usageFault?.(args);
    if (wrong) add(line, 'example', `This example would fail: ${wrong}`);
  }
  return found.sort((a, b) => a.line - b.line);
}

export async function inspect(context: Context, map: ProjectMap): Promise<Inspection> {
  const { repository } = map;
  const tree = new Tree(repository);
  const links = new Links(map, tree);
  const shared = tree.shared(map.names.map((name) => pathOf(map, name)));
  const pages = map.names
    .filter((name) => !isInUnderscoreFolder(name) && shared.has(pathOf(map, name)))
    .map((name) => {
      const [file, text] = [pathOf(map, name), textOf(map, name)];
      const { body, publish, fault } = frontMatterOf(text);
      const outline = outlineOf(body);
      links.know(file, outline);
      const unreadable = encodingFault(text) ? text.slice(0, text.indexOf('\ufffd')).split('\n').length : 0;
      return { file, publish, fault, outline, unreadable };
    });
  const skills = pages.some(({ outline }) => outline.skills.length)
    ? [
        ...(await skillNames({ ...context, cwd: repository.root, env: repository.env })),
        ...tree.paths.flatMap((path) => TRACKED_SKILL.exec(path)?.[1] ?? []),
      ]
    : [];

  const problems: Problem[] = [];
  for (const page of pages)
    for (const problem of await problemsOn(context, page, links, skills)) problems.push(problem);
  return { pages: pages.length, links: pages.reduce((sum, { outline }) => sum + outline.links.length, 0), problems };
}
