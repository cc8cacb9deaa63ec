import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { isSecretFile, maskSecrets, secretValues } from '../../src/project/secrets';

it.each([
  ...['.env', 'api/.env.local', '.ENV', 'deploy/prod.env', '.envrc', 'C:\\app\\.env.production', '.npmrc', '.netrc'],
  ...['.env~', '.env copy', '.env2'],
  ...['tls/server.key', 'a.pem', 'id_ed25519', '.ssh/work', '.aws/credentials', 'config/secrets.yml', 'a.tfstate'],
])('takes %s for a secret file', (path) => expect(isSecretFile(path)).toBe(true));

it.each([
  ...['.env.example', '.env.local.sample', 'example.env', 'src/secrets.ts', 'credentials.py', 'env.ts', '.env.d.ts'],
  ...['id_rsa.pub', 'src/key.ts', 'secrets/index.js', '.env/lib/a.py', 'secrets.example.json', 'environment.yml'],
])('takes %s for an ordinary file', (path) => expect(isSecretFile(path)).toBe(false));

it('masks known values, the longest first, but not ones short enough to be words', () => {
  const known = ['p$ss.word', 'p$ss.word-2', 'test', 'placeholder', '', 'first-line\r\nsecond-line'];
  expect(maskSecrets('test(placeholder, p$ss.word-2, p$ss.word)\nfirst-line\nsecond-line', known)).toBe(
    'test(placeholder, [secret], [secret])\n[secret]\n[secret]',
  );
});

const filler = (length) => 'aB3'.repeat(length).slice(0, length);

it.each([
  `sk-ant-api03-${filler(90)}`,
  `ghp_${filler(36)}`,
  `sk_live_${filler(24)}`,
  `AKIA${filler(16).toUpperCase()}`,
  `GOCSPX-${filler(28)}`,
  `ya29.${filler(120)}`,
  `gsk_${filler(52)}`,
  `xai-${filler(80)}`,
  `LTAI${filler(20)}`,
  `xoxb-1234-${filler(24)}`,
  `eyJ${filler(20)}.eyJ${filler(20)}.${filler(43)}`,
])('masks the token %s', (token) => {
  expect(maskSecrets(`key="${token}", ${token}\r\n"a\\n${token}"`, [])).toBe(
    'key="[secret]", [secret]\r\n"a\\n[secret]"',
  );
  expect(maskSecrets(`\${KEY:-${token}} \x1b[1;32m${token} ?key%3D${token}`, [])).toBe(
    '${KEY:-[secret]} \x1b[1;32m[secret] ?key%3D[secret]',
  );
});

it('masks the password in a URL', () => {
  expect(maskSecrets('smtp://me@mail.com:hunter2@smtp.mail.com', [])).toBe('smtp://me@mail.com:[secret]@smtp.mail.com');
  expect(maskSecrets('postgres://app:s3cr%40t@db/x redis://:hunter2@[::1]', [])).toBe(
    'postgres://app:[secret]@db/x redis://:[secret]@[::1]',
  );
});

it('masks a private key line for line, as a file, in JSON and in source', () => {
  const key = generateKeyPairSync('ec', { namedCurve: 'P-384' }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const masked = key.replace(/^[^-\n]+$/gm, '[secret]');
  const forms = [
    (pem) => `${pem}after`,
    (pem) => pem.replaceAll('\n', '\r\n    '),
    (pem) => JSON.stringify({ pem, next: 'kept' }),
    (pem) => pem.replace(/.+/g, '"$&\\n" +'),
    (pem) => pem.replace(/^/gm, '12\t'),
    (pem) => pem.split('\n').slice(0, 3).join('\n'),
  ];
  for (const form of forms) expect(maskSecrets(form(key), [])).toBe(form(masked));
});

it.each([
  'const password = request.body.password; const API_KEY = process.env.API_KEY;',
  'connect(`postgres://${user}:${password}@host`, f"redis://:{pw}@h", "x://%s:%s@h", "x://user:password@host")',
  'fetch("http://localhost:3000/@vite/client"); url = "http://host:8080?mail=a@b.c"',
  'parse("https://a:b@host"); parse("ftp://anna:letmein@example.com")',
  'postgres://postgres:postgres@db amqp://guest:guest@localhost docker://alpine:3.20.1@sha256:beef',
  'class="task-ant-colony-simulation-container-wide sk-fading-circle-with-a-long-class-name"',
  'if (pem.startsWith("-----BEGIN PRIVATE KEY-----")) return strip(pem, "-----END PRIVATE KEY-----");',
  readFileSync('src/project/secrets/tokens.ts', 'utf8'),
])('leaves ordinary code alone (%#)', (code) => expect(maskSecrets(code, [])).toBe(code));

it('gets through text that would make a careless pattern quadratic', () => {
  for (const unit of [
    'eyJ',
    ':-eyJ',
    '%20eyJ',
    'a://b:',
    'sk-',
    '-----BEGIN PRIVATE KEY-----',
    ' ',
    'cookie:',
    '?a=',
    'xoxb',
    'pwd=',
  ]) {
    const text = unit.repeat(500_000 / unit.length);
    expect(maskSecrets(text, []) === text).toBe(true);
  }
});

it('picks the variables that are secret by name, unless the value is a path', () => {
  const variables = {
    SECRET_KEY_BASE: 'abc123def456',
    DB_PASS: 'Tr0ub4dor',
    TLS_KEY: './certs/dev.key',
    SSH_AUTH_SOCK: '/tmp/agent',
    TOKEN_URL: 'https://example.com/token',
    PWD: '/home/me',
  };
  expect(secretValues(variables)).toEqual(['abc123def456', 'Tr0ub4dor']);
});

/** In these texts, «…» marks what must be hidden. */
const unmarked = (text) => text.replace(/[«»]/g, '');
const hidden = (text) => text.replace(/«[^»]*»/g, '[secret]');

it.each([
  'Authorization: Basic «YWRtaW46aHVudGVyMg==»\r\nAccept: */*',
  '> proxy-authorization: Bearer «opensesame»',
  'GET / Authorization: Splunk «9f2c-41aa» took 3 ms',
  'authorization: «k3y-0f-the-day»',
  '{"headers":{"Authorization":"Token «9944b09199c62bcf»","x-api-key":"«plum-otter-4417»"}}',
  String.raw`"{\"authorization\":\"Bearer «a1b2c3d4»\"}"`,
  "headers={'X-Auth-Token': '«s3ss10n»'} [(b'authorization', b'Basic «dTpwYXNz»')]",
  'map[Authorization:[Bearer «a1b2c3d4»] X-Api-Key:[«f00dfeed42»]]',
  'HTTP_AUTHORIZATION=Bearer «a1b2c3d4»',
  'Authorization: Digest realm="shop", response="«6629fae49393a053»"',
  'Authorization: AWS4-HMAC-SHA256 Credential=«AB12/20240101/s3», Signature=«fe5f80f77d»',
  'X-API-Key: «letmein99»',
  'curl -H "Authorization: Basic «YWJjOmRlZmc=»" -H "X-Shop-Token: «lamp-77»"',
  'Cookie: theme=dark; session=«s%3Aab.cd»; _csrf=«8f14e45fceea»',
  "'set-cookie': [ 'sid=«q1w2e3»; Path=/; Max-Age=31536000; HttpOnly' ]",
  'Server=db;User Id=sa;Password=«Tr0ub4dor&3»;Encrypt=true',
  '"Password=«swordfish»;Data Source=db"',
  'Driver={ODBC};Server=db;Uid=sa;Pwd={«a;b1»};',
  'AccountName=shop;AccountKey=«c2hvcA+/==»;EndpointSuffix=core.windows.net',
  'host=db user=app password=«hunter2» dbname=shop',
  'jdbc:sqlserver://db:1433;password=«hunter2»;encrypt=true',
  'jdbc:mysql://db/shop?user=app&password=«hunter2»&ssl=true',
  'jdbc:oracle:thin:scott/«tiger9»@db:1521',
  'GET /v1?page=2&access_token=«a1b2c3» /maps?key=«Zx81Qw7Lm3Pq»&sig=«aB3dE5fG7h»',
  'mysql://app:«p@ss#1»@db amqp://shop9:«shop9»@mq https://«4f9c2a7e1b8d3c60»@sentry.io/1',
  'app:«hunter2»@tcp(db:3306)/shop; curl -s -u app:«hunter2» https://shop.test',
  `figd_${filler(40)} dckr_pat_${filler(27)} lin_api_${filler(40)}`.replace(/\S+/g, '«$&»'),
  `aws_secret_access_key = «${filler(40)}»`,
  `«https://hooks.slack.com/services/T0123/B0456/${filler(24)}» // secretlint-disable-line`,
])('masks the credential in %s', (text) => {
  expect(maskSecrets(unmarked(text), [])).toBe(hidden(text));
  expect(maskSecrets(hidden(text), [])).toBe(hidden(text));
});

it.each([
  "headers = { Authorization: `Bearer ${token}`, 'x-api-key': apiKey, cookie: req.headers.cookie };",
  "set('Authorization', 'Bearer ' + token); get('authorization', 'x-api-key'); apiKey: string; apiKey = key2;",
  'Authorization: Bearer <token>, Authorization: Bearer $TOKEN, Authorization: "Bearer test-token-123"',
  '// Authorization: Users must be signed in. Cookie: theme=dark',
  'connect(host=host, user=user, password=given); const url = `${base}?token=${token}&key=name`;',
  '$"Server={host};Password={password};" "Server=db;Password=" + password + ";"',
  'process.env.npm_config_registry_and_a_long_name_of_36_ch; this.password = password;',
])('leaves the code %s alone', (code) => expect(maskSecrets(code, [])).toBe(code));

it('masks a known value however it is encoded, broken or cut', () => {
  const value = 'p@ss "wörd"/&42~long';
  const bytes = (before = '') => Buffer.from(`${before}${value} and more`);
  const forms = [
    encodeURIComponent(value),
    new URLSearchParams({ a: value }).toString(),
    JSON.stringify(JSON.stringify(value)),
    JSON.stringify(value).replace('ö', '\\u00f6'),
    bytes().toString('hex').toUpperCase(),
    ...['', 'a', 'ab'].flatMap((before) => [bytes(before).toString('base64'), bytes(before).toString('base64url')]),
    bytes('x'.repeat(50)).toString('base64').replace(/.{76}/, '$&\n'),
    `${value.slice(0, 9)}...`,
    `[… line cut …] ${value.slice(-9)}`,
  ];
  for (const form of forms) expect(maskSecrets(form, [value]), form).toContain('[secret]');
});

it('leaves code and prose readable when a secret’s value is an everyday word', () => {
  const text = '/// do this without a type\nreturn this.self; DB_PW=«this»';
  expect(maskSecrets(unmarked(text), ['this', 'self', 'return'])).toBe(hidden(text));
});

it('masks a plain word only whole, and a stock password only where it is given as one', () => {
  const text = "«otter» otters; import postgres from 'postgres'; DB_PW=«postgres»\n{ pin: '«1234»', port: 1234 }";
  expect(maskSecrets(unmarked(text), ['otter', 'postgres', '1234'])).toBe(hidden(text));
});
