// Which files hold secrets, by their names.
import { anyOf } from '../../text';

const ENV_FILE = /(^|\/)(\.env([^a-z/][^/]*)?|[^/]+\.env|\.envrc|\.flaskenv|\.dev\.vars)$/i;
const TEMPLATE = /(^|[._-])(example|sample|template|tmpl|tpl|dist|defaults?|schema)(\.[^/]*)?$/i;
const SOURCE_CODE = /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|cs|php|md)$/i;
const CREDENTIAL_STORES = [
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|keytab|tfvars|tfvars\.json|tfstate|tfstate\.backup)$/i,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)[\w-]*$/i,
  /(^|\/)([._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|vault-token|my\.cnf|s3cfg|boto|dockercfg))$/i,
  /(^|\/)\.?(secrets?|credentials)(\.(local|dev|development|prod|production))?\.(json|ya?ml|toml|ini|properties)$/i,
  /(^|\/)(client_secret|service[_-]?account)[^/]*\.json$/i,
  /(^|\/)(\.secrets|kubeconfig|application_default_credentials\.json)$/i,
  /(^|\/)\.(ssh|gnupg)\//i,
  /(^|\/)\.(aws\/credentials|gem\/credentials|cargo\/credentials|kube\/config|docker\/config\.json|config\/gh\/hosts\.yml)$/i,
];

/** Not the templates that projects commit, nor code that handles secrets. */
const isReal = (path: string): boolean => !SOURCE_CODE.test(path) && !TEMPLATE.test(path);

const ANY_STORE = anyOf(CREDENTIAL_STORES, 'i');

export function isSecretFile(path: string): boolean {
  const slashed = path.replaceAll('\\', '/');
  const name = slashed.slice(slashed.lastIndexOf('/') + 1);
  return isReal(name) && (ENV_FILE.test(name) || ANY_STORE.test(slashed));
}

/** Dependencies and the caches of tools. */
const INSTALLED =
  /^(node_modules|bower_components|jspm_packages|site-packages|__pycache__|Pods|\.(git|hg|svn|venv|tox|nox|yarn|pnpm-store|\w+_cache))$/;
/** Output or dependencies, if git ignores them. */
const BUILT =
  /^(_?build|dist|out|output|target|bin|obj|lib|vendor|deps|venv|coverage|(__)?generated(__)?|cmake-build-.*|.*\.egg-info|\.(next|nuxt|output|svelte-kit|angular|turbo|cache|parcel-cache|gradle|terraform|dart_tool|build))$/;

export const isInstalledFolder = (name: string): boolean => INSTALLED.test(name);
export const isBuiltFolder = (name: string): boolean => BUILT.test(name);

const SETTINGS_FORMAT = /(\.(ya?ml|toml|ini|cfg|cnf|conf|config|xcconfig|properties)(\.\w+)?|^\.\w+rc)$/i;
const DATA_FORMAT = /\.(json[c5]?|xml|plist)$/i;
const SCRIPT = /\.([cm]?[jt]s|py|rb|php|exs|lua|sh|ps1)$/i;
const SETTINGS_WORD =
  /(^|[/._-])(\w*(settings|config)|conf|configuration|configs|local|env|secrets?|credentials?|creds|private|keys)([/._-]|$)/i;
const SECRETS_WORD = /(^|[._-])(secrets?|credentials?|creds|passwords?|tokens?|api[_-]?keys?)(\.txt)?$/i;
const LOCK_FILE = /[.-]lock\.\w+$/;

export const isScript = (name: string): boolean => SCRIPT.test(name);

/** Whether a file would be someone's own settings if git ignored it: `surely`, or `perhaps`, as its content decides. */
export function looksLikeSettings(path: string): 'surely' | 'perhaps' | undefined {
  const nameStart = path.lastIndexOf('/') + 1;
  const name = path.slice(nameStart);
  if (TEMPLATE.test(name) || LOCK_FILE.test(name)) return undefined;
  if (SETTINGS_FORMAT.test(name) || SECRETS_WORD.test(name)) return 'surely';
  const isData = DATA_FORMAT.test(name);
  if (!isData && !isScript(name)) return undefined;
  return SETTINGS_WORD.test(path.slice(path.lastIndexOf('/', nameStart - 2) + 1))
    ? 'surely'
    : isData
      ? 'perhaps'
      : undefined;
}
