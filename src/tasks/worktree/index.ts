export { clearIntegrations, createTask, type Order, withIntegration } from './create.ts';
export { type Identity, idFor, requireId } from './identity.ts';
export { ignoredChanges } from './ignored.ts';
export { requireRemovable, requireUnlocked, uncommittedIn } from './obstacles.ts';
export { provision, valuesFor } from './provision.ts';
export { type Leftover, planPrune } from './prune.ts';
export {
  allPending,
  forgetParked,
  INTEGRATION,
  ifIdle,
  type Parked,
  parkedTasks,
  removeHalfWritten,
  retiredPaths,
  saveParked,
  type Task,
  taskCalled,
  taskHere,
  tasksOf,
  withTask,
} from './records.ts';
export { saveRecovery, snapshot } from './recovery.ts';
export { deleteBranch, removeTask, settle } from './remove.ts';
export { ledgerOf } from './resources.ts';
