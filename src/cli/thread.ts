import { serve } from '../history/worker.ts';
import { loadDigests } from './digests.ts';

serve(loadDigests());
