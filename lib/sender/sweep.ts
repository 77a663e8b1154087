export { routeFolders } from '../state/folders.ts';
