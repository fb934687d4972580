/** From the cache. It stands apart from the registry, which a hook has no time to load. */
export const CLAIMS_FOLDER = 'hooks';
