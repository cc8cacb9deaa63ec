// No check may ever load a notebook or a settings file, so an edit that breaks one is caught as it is made.
import { messageOf, Refusal } from '../refusal';
import { isInTestFolder } from '../runners/test-files';

const FORMATS: { name: string; files: RegExp; parse(text: string): unknown }[] = [
  { name: 'JSON', files: /\.(json|ipynb|geojson|webmanifest|arb|har)$/i, parse: (text): unknown => JSON.parse(text) },
  {
    name: 'JSON Lines',
    files: /\.(jsonl|ndjson)$/i,
    parse: (text) => text.match(/.*\S.*/g)?.map((line): unknown => JSON.parse(line)),
  },
  { name: 'TOML', files: /\.toml$/i, parse: async (text) => (await import('smol-toml')).parse(text) },
  {
    name: 'YAML',
    files: /\.ya?ml$/i,
    async parse(text) {
      const documents = (await import('yaml')).parseAllDocuments(text);
      // Helm and others fill in a template before it is YAML.
      for (const { errors } of documents) if (errors[0] && !/\{[{%]/.test(text)) throw errors[0];
    },
  },
];

/** Their tools allow comments and trailing commas. */
const LENIENT = /(^|\/)([jt]sconfig[^/]*|\.(vscode|devcontainer)\/.*|\.\w+rc|\.?devcontainer|deno|turbo|biome)\.json$/;

/** A file that was malformed already, or a new one among the tests, may be meant to be. */
export async function refuseIfMalformed(path: string, before: string | undefined, after: string): Promise<void> {
  const format = FORMATS.find(({ files }) => files.test(path));
  if (!format || LENIENT.test(path) || (before === undefined && isInTestFolder(path))) return;
  const faultIn = async (text: string): Promise<string | undefined> => {
    try {
      return void (await format.parse(text));
    } catch (error) {
      // The rest would quote the file, secrets and all.
      return messageOf(error).split(/\n|, (\.{3})?"/)[0];
    }
  };
  const fault = await faultIn(after);
  if (fault && (before === undefined || !(await faultIn(before))))
    throw new Refusal(`the result would not be valid ${format.name}: ${fault}`);
}
