// What a thread that reads history starts from.
import { chunksIn } from './chunks.ts';

chunksIn(`${import.meta.dirname}/chunks`)('./thread.js');
