import { claudeWriter } from './claude.ts';
import { codexWriter } from './codex.ts';
import { type Filler, foreignTail, prose, word } from './filler.ts';
import type { PlannedSession, Plant } from './plan.ts';
import type { Corpus } from './transcript.ts';
import type { ClientName, Writer } from './writer.ts';

const WRITERS = { claude: claudeWriter, codex: codexWriter };
/** The last step of a session goes past its planned size by about this much. */
const OVERSHOOT_BYTES = 10_000;

interface Place {
  /** From the home folder. */
  file: string;
  line: number;
}

export interface Occurrence extends Place {
  session: string;
  source: ClientName;
  project: string;
}

/** Writes planned sessions, and notes where each planted item landed. */
export class SessionWriter {
  readonly #corpus: Corpus;
  readonly #filler: Filler;
  readonly #occurrences = new Map<Plant['item'], Occurrence[]>();

  constructor(corpus: Corpus, filler: Filler) {
    this.#corpus = corpus;
    this.#filler = filler;
  }

  occurrencesOf(item: Plant['item']): Occurrence[] {
    return this.#occurrences.get(item) ?? [];
  }

  write(session: PlannedSession): void {
    const { random } = this.#corpus;
    const { id, source, cwd, bytes, huge, plants } = session;
    const writer = WRITERS[source](this.#corpus, session);
    if (bytes) writer.user(`Help me fix the ${prose(random, 4)}.`);
    if (huge) writer.tool('cat build.log', this.#filler(huge));
    for (const plant of plants) {
      this.#fill(writer, random.fraction() * bytes);
      const occurrence = { session: id, source, project: cwd, ...this.#plant(writer, plant, session) };
      this.#occurrences.set(plant.item, [...this.occurrencesOf(plant.item), occurrence]);
    }
    this.#fill(writer, bytes - OVERSHOOT_BYTES);
    writer.assistant(bytes ? 'Done.' : 'pong');
    writer.file.save();
  }

  #plant(writer: Writer, plant: Plant, session: PlannedSession): Place {
    const at = (line: number): Place => ({ file: writer.file.path, line });
    if (plant.kind === 'preference') return at(writer.user(plant.text));
    if (plant.kind === 'failure')
      return at(writer.tool(plant.item.command, plant.item.output(this.#corpus.random), plant.item));
    const { via, text } = plant.item;
    if (via === 'subagent') return this.#delegate(session, text);
    if (via === 'tool') return at(writer.tool('cat vendor/CONTRIBUTING.md', text));
    return at(writer[via === 'ping' ? 'user' : via](text));
  }

  #delegate(session: PlannedSession, task: string): Place {
    const agent = claudeWriter(this.#corpus, session, this.#corpus.random.hex(8));
    const line = agent.user(task);
    this.#step(agent);
    agent.file.save();
    return { file: agent.file.path, line };
  }

  #fill(writer: Writer, bytes: number): void {
    while (writer.file.bytes < bytes) this.#step(writer);
  }

  /** Ordinary work: sometimes a prompt, then a look at a file and a reply. */
  #step(writer: Writer): void {
    const { random } = this.#corpus;
    if (random.chance(0.15))
      writer.user(`Can you look at the ${prose(random, random.int(2, 20))}?${foreignTail(random, 0.2)}`);
    const command = `${random.pick(['cat', 'rg -n TODO', 'git diff'])} src/${word(random)}/${word(random)}.ts`;
    writer.tool(command, this.#filler(Math.min(random.logNormal(2500, 1.2), 60_000)));
    writer.assistant(`I checked the ${prose(random, random.int(5, 50))}.`);
  }
}
