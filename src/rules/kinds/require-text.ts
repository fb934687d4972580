import { listed, type RuleKind } from '../kind.ts';
import { isMatch } from '../patterns.ts';
import { editsUnder } from './forbid-text.ts';

/** A new file must hold some text. With `when`, any edit that adds one text must hold another. */
export interface RequireText {
  kind: 'require-text';
  pattern: string;
  paths: string[];
  except?: string[];
  when?: string;
}

export const requireText: RuleKind<RequireText> = {
  name: 'require-text',
  fields: {
    pattern: { type: 'pattern', required: true },
    paths: { type: 'glob', list: true, required: true },
    except: { type: 'glob', list: true },
    when: { type: 'pattern' },
  },
  describe: ({ pattern, paths, except, when }) =>
    `require /${pattern}/ ${when ? `wherever /${when}/ is added to` : 'in new files under'} ${paths.join(', ')}${listed(', except', except)}`,
  evaluate: (rule, attempt) =>
    editsUnder(rule, attempt).flatMap(({ edit, path }) => {
      const { content, replacements = [], added, existed } = edit;
      const isNew = (): boolean => content !== undefined && !(existed ?? attempt.site.isCommitted(path, attempt.time));
      const written = content ?? [added, ...replacements.map(({ after }) => after)].join('\n');
      if (isMatch(rule.pattern, written) || !(rule.when ? isMatch(rule.when, added) : isNew())) return [];
      return { subject: path, path, effect: `It would write ${path} without /${rule.pattern}/` };
    }),
};
