/** How a program, or one of its subcommands, spells its arguments. Each list has spaces between its items. */
export interface Grammar {
  /** The options that take a value. */
  valued?: string;
  /** Other spellings, as `alias=name`. A name may be several options, joined by `+`. */
  aliases?: string;
  /** No other option takes a value. */
  complete?: true;
  /** It has no subcommands, so the order of its operands says nothing. */
  flat?: true;
  /** `-name` is one option, not four. */
  longOptions?: true;
  /** It hands what follows `--` to a script, as options. */
  passesOn?: true;
}

const all = (names: string, meaning: string): string => names.replace(/\S+/g, `$&=${meaning}`);

const PACKAGES = '-g=--global -D=--save-dev -E=--save-exact -f=--force';
const FORCE = '-f=--force';
const RECURSIVE = '-r=--recursive -R=--recursive';

/** By program, and by program and subcommand. A function, so that a hook builds only the entry that it needs. */
export function grammarOf(name: string): Grammar {
  switch (name) {
    case 'npm':
      return {
        valued:
          '--prefix -C --workspace -w --registry --loglevel --cache --userconfig --tag --omit --include --location',
        aliases: `${all('i in ins inst insta instal isnt isnta isntal isntall add it install-test', 'install')} ${all('un rm r remove unlink', 'uninstall')} ${all('up upgrade udpate', 'update')} ${all('run-script rum urn', 'run')} ${all('clean-install ic install-clean', 'ci')} t=test tst=test x=exec ln=link -C=--prefix -w=--workspace ${PACKAGES}`,
        passesOn: true,
      };
    case 'pnpm':
      return {
        valued: '-C --dir --filter -F --reporter --loglevel',
        aliases: `i=install ${all('rm un uninstall', 'remove')} up=update upgrade=update t=test run-script=run -C=--dir -F=--filter -r=--recursive ${PACKAGES}`,
        complete: true,
        passesOn: true,
      };
    case 'yarn':
      return { valued: '--cwd --registry', aliases: '-D=--dev', passesOn: true };
    case 'bun':
      return { valued: '--cwd --filter', aliases: `i=install a=add rm=remove ${PACKAGES}`, passesOn: true };
    case 'pip':
      return {
        valued: '-r --requirement -i --index-url --python --proxy --cache-dir --log',
        aliases: '-U=--upgrade -r=--requirement -e=--editable -i=--index-url',
      };
    case 'cargo':
      return {
        valued: '--manifest-path -p --package -C -Z',
        aliases: 'b=build c=check t=test r=run rm=remove -p=--package',
      };
    case 'git':
      return {
        valued: '-C -c --git-dir --work-tree --namespace --config-env',
        aliases: 'co=checkout ci=commit br=branch stage=add',
        complete: true,
      };
    case 'git push':
      return { valued: '-o --push-option --repo', aliases: `${FORCE} -d=--delete -u=--set-upstream -n=--dry-run` };
    case 'git commit':
      return {
        valued: '-m --message -F --file -C -c --author --date --trailer',
        aliases: '-n=--no-verify -a=--all -m=--message -F=--file -s=--signoff',
      };
    case 'git add':
      return { aliases: `${FORCE} -A=--all -u=--update -p=--patch` };
    case 'git branch':
    case 'git tag':
      return {
        valued: name === 'git tag' ? '-m --message' : '',
        aliases: `${FORCE} -d=--delete -D=--delete+--force -M=-m+--force`,
      };
    case 'git stash':
    case 'git merge':
      return { valued: '-m --message', aliases: '-m=--message -u=--include-untracked' };
    case 'git rebase':
      return { aliases: '-i=--interactive' };
    case 'git checkout':
    case 'git switch':
    case 'git clean':
    case 'git rm':
    case 'git worktree':
      return { aliases: `${FORCE} -n=--dry-run` };
    case 'docker':
    case 'podman':
      return { valued: '-H --host --context --config --log-level', aliases: `${FORCE} -a=--all` };
    case 'docker compose':
      return {
        valued: '-f --file -p --project-name --profile --env-file',
        aliases: '-f=--file -v=--volumes -d=--detach',
      };
    case 'kubectl':
    case 'helm':
      return {
        valued: '-n --namespace --context --kubeconfig -f -l -o',
        aliases: '-n=--namespace -A=--all-namespaces',
      };
    case 'gh':
      return { valued: '-R --repo -t --title -b --body', aliases: '-R=--repo' };
    case 'make':
      return { valued: '-C -f --directory --file', flat: true };
    case 'rm':
    case 'cp':
    case 'mv':
    case 'chmod':
    case 'chown':
      return { aliases: `${FORCE} ${RECURSIVE}`, flat: true, complete: true };
    case 'sed':
      return { valued: '-e -f', aliases: '-i=--in-place', flat: true };
    case 'curl':
      return { valued: '-X --request -H -d -o -u', aliases: '-X=--request -k=--insecure', flat: true };
    case 'find':
      return { longOptions: true, flat: true };
    default:
      if (/^(?:terraform|tofu|go|java|gcc|clang|ffmpeg|openssl|xcodebuild)$/.test(name)) return { longOptions: true };
      return /^(?:cat|kill|pkill|killall|touch|dd|mvnw?|gradlew?|rake)$/.test(name) ? { flat: true } : {};
  }
}
