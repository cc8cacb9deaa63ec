import { expect, it } from 'vitest';
import { namesFile } from '../../src/project/mentions';
import { ProjectSecrets } from '../../src/project/project-secrets';
import { tempFolder, writeFiles } from '../support/folders';

const secretsOf = (files) => new ProjectSecrets([{ name: 'project', folder: tempFolder(files) }]);
const IGNORED = 'local*\n*.local.*\nprivate/\ndist/\nnode_modules/\nweb.config\nreport.json\naccount.json\n';

// «…» marks a secret, and ‹…› a value that must stay readable.
it.each([
  [
    '.env',
    '\ufeffDB_PW=«hunter2»\r\nexport A="«plum-otter-4417»" # note\r\n# OLD_TOKEN=«swordfish»\r\nB_PASS=«a#b1c2»',
  ],
  [
    '.env',
    'A=‹true›\nB=‹3000›\nC=‹development›\nD=‹localhost›\nE=‹https://api.shop.test/v1/orders?page=2›\nF=‹us-east-1›',
  ],
  ['.env', 'APP_NAME=‹my-shopping-cart›\nSORT_KEY=‹createdAt›\nMAX_TOKENS=‹100000›\nG=‹./data/dev.db›\nH=‹utf8mb4›'],
  ['a/b/.env.local', 'ALERTS=«https://chat.test/hooks/Zx81Qw7Lm3Pq»\nDB=postgres://app:«s3cr%40t»@‹db.internal›/shop'],
  ['private/deep/.env', 'NOTE_KEY="«first-line-1»\n«second-line-2»"\nWEBHOOK=«https://chat.test/in/plum-otter-lamp»'],
  ['secrets.json', '\ufeff{"db":{"host":"‹db.internal›","password":"«swordfish»"},"mail":"«hunter2»","pin":«804417»}'],
  ['secrets.json', '{\n // broken\n "db": { "password": "«swordfish»", },\n "tokens": ["«otter»", "«lamp77»"]\n}'],
  [
    'secrets.yml',
    'db:\n  pass: «otter» # note\n  pool: ‹25›\nkey: |\n  «bGluZS1vbmU0Mg»\ntokens:\n  - «lamp77»\nm: {pw: «plums»}',
  ],
  ['secrets.toml', '[db]\npassword = \'«sword\\fish»\'\nsmtp = { user = "‹mailer›", pw = "«otter»" }'],
  ['credentials.ini', '[main]\n; note\npassword: «two words»\nregion = ‹eu-west-1›'],
  ['secrets.properties', 'spring.datasource.password=«hunter2»\nserver.port=‹8080›'],
  ['.npmrc', 'registry=‹https://npm.shop.test/›\n//npm.shop.test/:_authToken=«otter-lamp»'],
  ['api/.env', 'STRIPE_KEY=«swordfish»\nCACHE_KEY=‹products›\nAUTH=‹basic›'],
  ['.netrc', 'machine ‹shop.test› login ‹anna› password «otter»'],
  ['.pgpass', '‹localhost›:5432:shop:anna:«otter»'],
  ['.git-credentials', 'https://anna:«otter»@‹shop.test›'],
  ['tls/master.key', '«0f1e2d3c4b5a69788796a5b4c3d2e1f0»\n'],
  ['local.settings.json', '{"Values":{"RUNTIME":"‹dotnet-isolated-8›","Sql":"Server=db;Password=«otter»;"}}'],
  ['config/local.yml', 'mail:\r\n  password: «otter»\r\n  greeting: ‹hello-there-2›'],
  ['local_settings.py', 'SECRET_KEY = "«otter»"\nDB = {\n  "PASSWORD": \'«plums»\',\n}\nTOKEN = ‹read_token›'],
  ['local_settings.py', 'MAIL_PASSWORD: str = "«otter»"\nAUTH = ("‹anna›", "«plum-44x»")\nTOKEN = env("‹SHOP_TOKEN›")'],
  ['config/local.js', "exports.db = {\n  password: process.env.PW || '«otter»',\n};"],
  ['config/local.yml', 'db:\n  password: <%= ENV.fetch("PW") { "«otter»" } %>'],
  [
    '.env',
    'API_KEYS=«otter-1»,«otter-2»\nADMIN_LOGIN=admin:«plum-44x»\nAPP={"client_secret":"«lamp-77»","zone":"‹eu›"}',
  ],
  ['.env', 'DB_PASSWORD="«otter-1\\»"x9z"'],
  ['web.config', '<c><add key="MailPassword" value="«otter»"/><token>«plums»</token></c>'],
  ['account.json', '{"apiKey":"«otter-42»"}'],
])('knows the secrets of %s (%#)', (path, text) => {
  const { mask } = secretsOf({ '.gitignore': IGNORED, [path]: text.replace(/[«»‹›]/g, '') });
  for (const [, mark, value] of text.matchAll(/([«‹])([^»›]*)/g))
    expect(mask(`got ${value} here`)).toBe(`got ${mark === '«' ? '[secret]' : value} here`);
});

it('knows a value in UTF-16, one that is stored encoded, and one that has changed', () => {
  const folder = tempFolder({
    '.env': Buffer.from('\ufeffDB_PW=hunter2\r\n', 'utf16le'),
    '.npmrc': `_auth=${btoa('anna:otter77')}`,
    'node_modules/a/.env': 'DB_PW=unwalked',
  });
  const secrets = new ProjectSecrets([{ name: 'project', folder }]);
  expect(secrets.mask('hunter2 otter77 unwalked')).toBe('[secret] [secret] unwalked');
  writeFiles(folder, { '.env': 'DB_PW=hunter3' });
  secrets.refresh();
  expect(secrets.mask('hunter2 hunter3')).toBe('[secret] [secret]');
});

it('withholds ignored settings, and neither committed ones, data, output nor dependencies', () => {
  const withheld = [
    'local.settings.json',
    'config/local.yml',
    'app/local_settings.py',
    'private/db.toml',
    'api/dev.ini',
  ];
  const readable = [
    'settings.json',
    'dev.ini',
    'report.json',
    'dist/config.js',
    'dist/a/b.yml',
    'node_modules/a/config.json',
  ];
  const paths = [...withheld, ...readable];
  const files = Object.fromEntries(paths.map((path) => [path, '{}']));
  const secrets = secretsOf({ ...files, '.gitignore': IGNORED, 'api/.gitignore': '*.ini' });
  expect([...paths, 'local.new.yml'].filter((path) => secrets.withholds(path))).toEqual(withheld);
});

it.each([
  ['Look at config/local.yml.', true],
  ['@local.yml 是错的', true],
  ['See /home/anna/shop/config/local.yml', true],
  ['See other/local.yml, my-local.yml and local.yml.example', false],
  ['File "/app/config/local.yml", line 3', false],
])('%j names the file: %s', (words, names) => expect(namesFile([words], 'config/local.yml')).toBe(names));
