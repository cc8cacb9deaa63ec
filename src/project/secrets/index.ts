export { isSecretFile } from './files';
export { MASK, maskSecrets, type Mask } from './mask';
export { secretValues } from './values';
