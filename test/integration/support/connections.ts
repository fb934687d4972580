import { MODEL_URL } from './model/server.ts';

export interface Setup {
  env?: Record<string, string>;
  /** By path from the home folder. An object is written as JSON or TOML, as the name says. */
  files?: Record<string, object | string>;
}

const OPENCODE = {
  env: {
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    npm_config_offline: 'true',
  },
  files: {
    '.config/opencode/opencode.json': {
      model: 'mock/mock',
      share: 'disabled',
      enabled_providers: ['mock'],
      provider: {
        mock: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${MODEL_URL}/v1`, apiKey: 'dummy' },
          models: { mock: {} },
        },
      },
    },
  },
};

/** What points each client at the scripted model with a dummy key, and turns off its updates and telemetry. */
export const CONNECTIONS = {
  claude: {
    env: {
      ANTHROPIC_BASE_URL: MODEL_URL,
      ANTHROPIC_AUTH_TOKEN: 'dummy',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
    },
    files: { '.claude.json': { hasCompletedOnboarding: true, theme: 'dark' } },
  },
  codex: {
    env: { MOCK_API_KEY: 'dummy' },
    files: {
      '.codex/config.toml': {
        model_provider: 'mock',
        check_for_update_on_startup: false,
        web_search: 'disabled',
        analytics: { enabled: false },
        feedback: { enabled: false },
        otel: { metrics_exporter: 'none' },
        features: {
          plugins: false,
          remote_plugin: false,
          apps: false,
          daemon_auto_start: false,
          daemon_updates: false,
        },
        model_providers: {
          mock: { name: 'mock', base_url: `${MODEL_URL}/v1`, env_key: 'MOCK_API_KEY', wire_api: 'responses' },
        },
      },
    },
  },
  gemini: {
    env: { GOOGLE_GEMINI_BASE_URL: MODEL_URL, GEMINI_API_KEY: 'dummy', GEMINI_MODEL: 'gemini-2.5-pro' },
    files: {
      '.gemini/settings.json': {
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
      },
    },
  },
  opencode: OPENCODE,
  opencode2: OPENCODE,
  copilot: {
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${MODEL_URL}/v1`,
      COPILOT_PROVIDER_API_KEY: 'dummy',
      COPILOT_MODEL: 'gpt-4.1',
    },
  },
} satisfies Record<string, Setup>;

export type ClientName = keyof typeof CONNECTIONS;
export const CLIENTS = Object.keys(CONNECTIONS) as ClientName[];

/** What reins and the PATH call a client. Both versions of OpenCode are `opencode`. */
export const agentOf = (client: ClientName): string => (client === 'opencode2' ? 'opencode' : client);

/** For tests that no version of a client can tell from another. */
export const ONE_OF_EACH = CLIENTS.filter((client) => client === agentOf(client));

/** For `setup --agents`. */
export const AGENTS = ONE_OF_EACH.join();
