// Made-up secrets. They are built at run time, so that no scanner takes this repository for a leak.
import { createHash } from 'node:crypto'

const LOWER = 'abcdefghijklmnopqrstuvwxyz'
const DIGITS = '0123456789'
const ALPHANUMERIC = LOWER + LOWER.toUpperCase() + DIGITS

/** Makers of random text, which give the same text for the same seed. */
function randomText(seed) {
  let count = 0
  const from = (alphabet) => (length) => {
    const bytes = createHash('shake256', { outputLength: length }).update(`${seed} ${count++}`).digest()
    return Array.from(bytes, (byte) => alphabet[byte % alphabet.length]).join('')
  }
  return {
    mixed: from(ALPHANUMERIC),
    hex: from(`${DIGITS}abcdef`),
    digits: from(DIGITS),
    upper: from(`${LOWER.toUpperCase()}234567`),
    base64: from(`${ALPHANUMERIC}+/`),
    urlSafe: from(`${ALPHANUMERIC}-_`),
  }
}

export const pemLine = (edge, kind = 'RSA ') => `-----${edge} ${kind}PRIVATE ${'KEY'}-----`

/** In a case, «» surround each secret. */
export const typed = (marked) => marked.replace(/[«»]/g, '')
export const masked = (marked) => marked.replace(/«[^»]*»/g, '[masked]')

export function vendorKeys(seed) {
  const { mixed, hex, digits, upper, base64, urlSafe } = randomText(seed)
  const prefixed = (prefixes, body) => prefixes.split(' ').map((prefix) => prefix + body())
  return [
    ...prefixed('sk- ghp_ gho_ github_pat_ npm_ hf_ gsk_ xai- pplx- lin_api_ r8_ dckr_pat_', () => mixed(48)),
    ...prefixed('sk-proj- sk-ant-api03- pypi- hvs. ya29. 1//0 nvapi- ATATT3', () => urlSafe(95)),
    ...prefixed('sk_live_ rk_test_ whsec_ glpat- glrt- GOCSPX- tvly- sb_secret_', () => mixed(28)),
    ...prefixed('sk- dapi shpat_ key- SK', () => hex(32)),
    ...prefixed('sk-or-v1- dop_v1_ sntryu_ sbp_', () => hex(64)),
    ...prefixed('AKIA ASIA', () => upper(16)),
    ...prefixed('ABSK glc_ fm2_', () => `${base64(110)}==`),
    `AIza${urlSafe(35)}`,
    `xoxb-${digits(12)}-${digits(12)}-${mixed(24)}`,
    `SG.${urlSafe(22)}.${urlSafe(43)}`,
    `${mixed(3)}8Q~${mixed(34)}`,
    `${digits(10)}:AA${mixed(33)}`,
    `AGE-SECRET-KEY-1${upper(58)}`,
    `eyJ${urlSafe(33)}.eyJ${urlSafe(900)}.${urlSafe(43)}`,
  ]
}

const lines = (text) =>
  text
    .trim()
    .split(/\n+/)
    .map((line) => line.replaceAll('⏎', '\n').replaceAll('ˋ', '`').replaceAll('§', '$'))

export function secretCases(seed) {
  const { mixed, hex, digits, base64, urlSafe } = randomText(seed)
  const uuid = [8, 4, 4, 4, 12].map(hex).join('-')
  const body = [`MIIEow${base64(58)}`, base64(64), base64(64), `${base64(22)}==`]
  const pem = [pemLine('BEGIN'), ...body, pemLine('END')]
  return [
    ...lines(String.raw`
DB_PASS=«swordfish»
DB_PASS=«Tr0ub4dor&3x!» npm start
export APP_SIGNING_KEY=«${hex(64)}»
APP_KEY=«base64:${base64(43)}=»
STRIPE_KEY=«${mixed(32)}»
export PGPASSWORD='«p@ss w0rd#»' && psql
MYSQL_PWD=«orchard» mysql shop
DB_PASSWORD_PROD="«correct horse battery staple»"
JWT_SECRET=«purple-monkey-dishwasher»
SECRET_KEY_BASE=«${hex(128)}»
HEROKU_API_KEY=«${uuid}»
ADMIN_PASSWORD=«${digits(6)}»
docker run -e POSTGRES_PASSWORD=«orchard» -p5432:5432 postgres
docker run -e "SA_PASSWORD=«Str0ng(!)Pw»" mssql
ENV DB_PASSWORD «orchard»
§env:API_TOKEN = "«${mixed(24)}»"
DB_PASSWORD=§{DB_PASSWORD:-«orchard7»}
A=1\r\nDB_PASS=«orchard»\r\nB=2
db:⏎  password: «swordfish»⏎  port: 5432
  POSTGRES_PASSWORD: «s3cr3t!pw» # for now
- name: DB_PASSWORD⏎  value: "«orchard»"
client-key-data: «${base64(400)}»
[client]⏎password = «swordfish»
spring.datasource.password=«orchard»
aws_secret_access_key = «${base64(40)}»
aws configure set aws_secret_access_key «${base64(40)}»
Secret access key: «${base64(40)}»
"SecretAccessKey": "«${base64(40)}»",
«AKIA${'Q7'.repeat(8)}»,«${base64(38)}Qq»
//registry.npmjs.org/:_authToken=«${uuid}»
{"user":"ann","password":"«orchard»","age":3}
{"auths":{"r.io":{"auth":"«${base64(40)}»"}}}
curl -d "{\"client_secret\": \"«${mixed(32)}»\"}"
curl -d 'user=ann&password=«orchard»&remember=1'
const apiKey: string = '«${mixed(20)}»'
connect(host="db", password="«it's m1ne»", port=1)
password := "«orchard»"
'password' => '«orchard»',
auth: { user: 'ann', pass: '«orchard»' }
define('DB_PASSWORD', '«orchard»');
const secret = process.env.JWT_SECRET || '«${mixed(16)}»'
SECRET_KEY = '«django-insecure-k#9(x!v@2^m$z*q)w7+e»'
<password>«orchard»</password>
<add key="ApiKey" value="«${hex(32)}»" />
Server=db;User Id=sa;Password=«Or!chard»;Encrypt=true
Server=db;Uid=sa;Pwd=«orchard»;
AccountName=a;AccountKey=«${base64(86)}==»;EndpointSuffix=core.windows.net
host=db user=ann password=«orchard» dbname=shop
CREATE USER ann IDENTIFIED BY '«orchard»';
ALTER ROLE ann WITH PASSWORD '«orchard»';
machine example.org login ann password «orchard»
requirepass «orchard»
sed -i 's/^DB_PASS=.*/DB_PASS=«orchard»/' .env
The password is «Summer2026!», change it later.
**Password:** ˋ«hunter2»ˋ
my API key is «${mixed(32)}».
Signing secret: «${hex(32)}»
curl -u ann:«orchard» https://example.org
curl -sS \⏎  --user 'ann:«or chard!»' https://example.org
curl -su ann@example.org:«${mixed(24)}» https://example.org | sort -u a:b
curl -u «${mixed(32)}»: https://example.org
mysql -u root -p«orchard» shop
mysql -p«PASSWORD»
curl -u name:«password»
DB_PASS=«correct.horse.battery»
PASSPHRASE="«this is not a drill»"
mysqldump -p'«or chard»' shop > dump.sql
sshpass -p «orchard» ssh -p 2222 host
docker login -u ann -p «orchard» registry.io
echo "«orchard»" | docker login -u ann --password-stdin
echo «orchard» | sudo -S reboot
redis-cli -h cache -a «orchard» ping
mongosh -u ann -p «orchard»
sqlcmd -U sa -P '«Or!chard»'
ldapsearch -D cn=admin -w «orchard»
smbclient //host/share -U ann%«orchard»
openssl pkcs12 -export -passout pass:«orchard»
keytool -list -storepass «orchard»
htpasswd -bc .htpasswd ann «orchard»
wget --password=«orchard» ftp://host/file
deploy --api-key «${mixed(20)}» --password «orchard» now
helm install db --set auth.password=«orchard7»,auth.user=ann
kubectl create secret generic db --from-literal=password=«orchard»
Authorization: Basic «${btoa('ann:orchard')}»
Authorization: SSWS «${mixed(42)}»
Proxy-Authorization: Negotiate «${base64(200)}»
Authorization: «${hex(40)}»
headers: { Authorization: 'Bearer «${uuid}»' }
req.setHeader("Authorization", "ApiKey «${base64(38)}==»")
Authorization: Digest username="ann", realm="a b", response="«${hex(32)}»", qop=auth
Authorization: AWS4-HMAC-SHA256 Credential=id/2026/s3, SignedHeaders=host, Signature=«${hex(64)}»
curl -H 'X-API-Key: «${hex(32)}»' -H "PRIVATE-TOKEN: «${mixed(20)}»"
Cookie: theme=dark; sessionid=«${hex(32)}»; lang=en
Set-Cookie: id=«${mixed(26)}»; Path=/; Max-Age=3600; HttpOnly
curl -b 'PHPSESSID=«${hex(26)}»' https://example.org
postgres://app:«p@ss@w0rd»@db:5432/shop?user=a@b.org
redis://:«orchard»@cache:6379
mongodb+srv://ann:«a#b?c/d1»@cluster.example.org/shop
smtp://ann@example.org:«orchard»@mail.example.org
https://x-access-token:«${mixed(40)}»@github.com/a/b.git
https://«${hex(40)}»@github.com/a/b.git
ann:«orchard»@tcp(db:3306)/shop
https://b.s3.amazonaws.com/a?X-Amz-Expires=60&X-Amz-Signature=«${hex(64)}»&x=1
https://a.blob.core.windows.net/c?sv=2026&sig=«${mixed(43)}%3D»
[it](https://example.org/a?access_token=«${mixed(30)}»&page=2)
https://hooks.slack.com/services/«T${digits(8)}/B${digits(8)}/${mixed(24)}»
https://discord.com/api/webhooks/${digits(18)}/«${mixed(68)}»
https://api.telegram.org/bot«${digits(10)}:AA${mixed(33)}»/getMe
https://example.org/a?token=«${mixed(30)}»&debug&q=1
curl -d 'password=«orchard»&q=1'
RABBITMQ_DEFAULT_PASS: «bunnyhop»
      - GF_SECURITY_ADMIN_PASSWORD=«gr@fana!»
MINIO_ROOT_PASSWORD='«minio secret 1»'
NEO4J_AUTH=neo4j/«gr4phs!»
export VAULT_UNSEAL_KEY=«${base64(43)}=»
SESSION_SECRET=«keyboardcat»
ENCRYPTION_KEY="«${hex(32)}»"
TWILIO_AUTH_TOKEN=«${hex(32)}»
supabaseServiceRoleKey: "«${mixed(48)}»"
STRIPE_WEBHOOK_SECRET=«whsec_${mixed(32)}»
BASIC_AUTH=admin:«Op3nSesame»
ARM_CLIENT_SECRET="«${mixed(5)}~${mixed(28)}.${mixed(5)}»"
AWS_SESSION_TOKEN=«${base64(600)}»
AWS Secret Access Key [None]: «${base64(40)}»
<Password>«Vi0let&amp;x»</Password>
<property name="hibernate.connection.password">«h1bernate»</property>
<user username="tomcat" password="«s3cret!»" roles="manager"/>
[pypi]⏎username = __token__⏎password = «pypi-${urlSafe(120)}»
bindpw «ld4pBind»
rootpw «Ld@pRoot1»
proxy_set_header X-Api-Key «${hex(32)}»;
val password = "«k0tlin!»"
@password = "«rubyred»"
String pwd = "«j4va_rules»";
#define WIFI_PASS "«homenet2026»"
const char* password = "«esp32wifi»";
DATABASES = {'default': {'USER': 'app', 'PASSWORD': '«dj@ngo»'}}
headers["X-Api-Token"] = "«${hex(40)}»"
.header("Authorization", "Bearer «${mixed(50)}»")
-H 'Authorization: DeepL-Auth-Key «${hex(32)}:fx»'
Authorization: Client-ID «${hex(15)}»
X-Vault-Token: «s.${mixed(24)}»
Cookie: _ga=GA1.1; remember_me=«${base64(40)}»
mysql://root:«R00t#p@ss»@127.0.0.1:3306/shop
postgresql+asyncpg://app:«${mixed(16)}»@db/shop
rtsp://admin:«Cam12345»@192.168.1.20:554/stream
sftp://ann:«p:ss:1»@files.example.org
https://api.example.org/hook?secret=«${hex(24)}»
https://chat.googleapis.com/v1/spaces/A/messages?key=«AIza${mixed(35)}»&token=«${mixed(43)}%3D»
https://mm.example.org/hooks/«${mixed(26).toLowerCase()}»
curl --user=ann:«Pw-2026» https://example.org
curl -X POST -F "password=«f0rmPass»" https://example.org
wget --http-user=ann --http-password «w6etter» https://example.org
PGPASSWORD=«eleph4nt» pg_dump -U app shop
mysqladmin -u root password '«N3wRoot!»'
redis-server --requirepass «r3disRocks»
sshpass -p'«ss h!»' scp a host:
xfreerdp /u:ann /p:«Rdp!2026» /v:host
vercel --token «${mixed(24)}» deploy
npm config set _authToken «${mixed(36)}»
kubectl create secret docker-registry r --docker-password=«D0cker!»
aws secretsmanager create-secret --name db --secret-string '«t0pS3cret»'
SET PASSWORD FOR ann = '«sq1Pass»';
ssh in as root, password «Xk39!dlq»
creds are admin / «Adm1n2026!»
new password: «blue7Whale»
try this token «${mixed(40)}» instead
here's my env: REDIS_PASSWORD=«wintermute» REDIS_PORT=6379
MAIL_PASSWORD="«abcd efgh ijkl mnop»"
export CLOUDFLARE_API_TOKEN=«${urlSafe(40)}»
NEXTAUTH_SECRET=«${base64(43)}=»
DD_API_KEY=«${hex(32)}» DD_SITE=datadoghq.eu bash install.sh
set "FTP_PASS=«Gr33n!Tea»"
setx AZURE_OPENAI_KEY «${hex(32)}»
TF_VAR_db_password=«Blue-Heron-77» terraform apply
terraform apply -var 'admin_password=«P@55w0rd!x»'
java -Djavax.net.ssl.keyStorePassword=«kestrel99» -jar app.jar
storePassword '«marmalade»'
ansible_become_pass: «L3tMeIn#»
ansible-playbook site.yml -e "ansible_ssh_pass=«tangerine»"
wpa_passphrase=«lighthouse keeper»
nmcli dev wifi connect Home password «teapot4ever»
PrivateKey = «${base64(43)}=»
PresharedKey = «${base64(43)}=»
smtp.login("ann@example.org", "«Wq8!nfjs»")
requests.get(url, auth=("ann", "«h0rseStaple»"))
client = OpenAI(api_key="«${mixed(40)}»")
new NetworkCredential("ann", "«Qu!nce22»")
dataSource.setPassword("«pomelo#8»");
private static final String DB_PASSWORD = "«tiger»";
let api_secret: &str = "«${mixed(32)}»";
os.environ["TAVILY_API_KEY"] = "«${mixed(32)}»"
§db_pass = '«n0t$afe»';
config :app, secret_key_base: "«${base64(64)}»"
password = '''«multi'quote1»'''
"ConnectionStrings": {"Main": "Host=db;Username=app;Password=«Zx9.kk2»"}
jdbc:postgresql://db/shop?user=app&password=«pl4typus»&ssl=true
amqps://worker:«${mixed(24)}»@mq.example.org/vhost
git clone https://oauth2:«${mixed(20)}»@gitlab.example.org/a/b.git
pip install --index-url https://ann:«p%40ss1»@pypi.example.org/simple x
export https_proxy=http://corp\ann:«Spr1ng!»@proxy:8080
SENTRY_DSN=https://«${hex(32)}»@o1.ingest.sentry.io/1
https://maps.googleapis.com/maps/api/js?key=«${mixed(39)}»&callback=init
https://api.example.org/v1/quote?symbol=IBM&apikey=«${mixed(16).toUpperCase()}»
https://eth-mainnet.g.alchemy.com/v2/«${urlSafe(32)}»
curl -H "x-goog-api-key: «${mixed(39)}»" https://example.org
curl -H "Ocp-Apim-Subscription-Key: «${hex(32)}»" https://example.org
curl -H "X-Auth-Token:«${hex(32)}»" https://example.org
curl --header "authorization: token «${hex(40)}»" https://example.org
curl -k -u admin:«Adm1n!23» -X GET "https://localhost:9200/_cat"
http GET :8000/me "Authorization:JWT «${mixed(60)}»"
Authorization: Splunk «${uuid}»
Authorization: SharedKey account:«${base64(43)}=»
cookie: connect.sid=«s%3A${mixed(32)}.${mixed(43)}»
docker exec db mysql -uroot -p«r00t!» -e 'show databases'
mariadb --user=app --password=«cranberry» shop
psql "host=db password='«two words»' user=app"
influx -username admin -password «n0sql!»
cqlsh db -u cassandra -p «Cass4ndra»
az login --service-principal -u app -p «${mixed(34)}» --tenant t
kubectl config set-credentials ann --token=«${mixed(48)}»
kubeadm join 10.0.0.1:6443 --token «${mixed(6).toLowerCase()}.${mixed(16).toLowerCase()}»
ngrok config add-authtoken «${mixed(27)}_${mixed(21)}»
gpg --batch --passphrase «velvet-otter» -c notes.txt
net use Z: \\srv\share /user:ann «Wint3r!»
mount -t cifs //srv/s /mnt -o username=ann,password=«qu1nce»,vers=3.0
db.example.org:5432:shop:app:«pgP4ss»
kind: Secret⏎data:⏎  db-password: «${btoa('hunter2hunter2')}»
stringData:⏎  token: «${mixed(30)}»
login: ann@example.org / pw: «Maple#2026»
Username: ann⏎Password: «sunflower»
use password «Tr1cky!» for the staging db
the webhook secret is «${hex(40)}»
Client Secret⏎«${mixed(40)}»
| DB_PASSWORD | «k1ngfisher» |
const DB_PASSWORD =⏎  "«k1ngfisher»";
const apiKey =⏎	'«${hex(32)}»'
Here is the API key:⏎«${hex(32)}»
Your token:⏎⏎ˋˋˋtext⏎«${hex(32)}»⏎ˋˋˋ
Password:⏎«hV7kq2Lm9x»
the password for the staging db is «hV7kq2Lm9x»
SMTP_PASSWORD=«qwtz efgh ijkl mnop»
await page.fill('#password', '«k1ngfisher»')
await page.getByLabel('Password').fill('«k1ngfisher»')
cy.get('input[name="password"]').type('«k1ngfisher»')
TOTP secret: «JBSWY3DPEHPK3PXQ»
MNEMONIC="«ripple lumber oyster canal dwarf elbow fossil gadget harbor ivory jungle kettle»"
ETH_PRIVATE_KEY=«0x${hex(64)}»
`),
    `Use «${pem.join('\n')}» to sign.`,
    `key: |\r\n  «${pem.join('\r\n  ')}»\r\nnext: 1`,
    `{"private_key": "«${pem.join('\\n')}»\\n", "id": 1}`,
    `«${pem.join(' ')}» ok`,
    `"«${pem.join('\\n" +\n  "')}»"`,
    `«${[pem[0], 'Proc-Type: 4,ENCRYPTED', `DEK-Info: AES-128-CBC,${hex(32)}`, '', ...pem.slice(1)].join('\n')}»`,
    `«${[pemLine('BEGIN', 'OPENSSH '), ...body.slice(0, 3), 'abc', pemLine('END', 'OPENSSH ')].join('\n')}»`,
    `«${pem.slice(0, 3).join('\n')}»\n\nThat is how it starts. Why is it refused?`,
    `Private-Lines: 4\n«${body.join('\n')}»\nPrivate-MAC: 1`,
  ]
}

export const ORDINARY = lines(`
token: process.env.S3_API_TOKEN
sk-learn-pipeline-notes
git checkout sk-1234-fix-login-page-v2
Why does ${pemLine('BEGIN')} fail to parse? It is the first line of the file.
It starts with ${pemLine('BEGIN')} and ends with ${pemLine('END')}.
${pemLine('BEGIN')}⏎...⏎${pemLine('END')}
const token = readTokenFromDisk()
const secret = base64Decode(raw)
password = request.form["password"]
password=os.environ['DB_PASS']
connect(user=user, password=db_password)
connect(password=entered)
self.password = entered
PASSWORD=settings.DATABASE_PASSWORD
apiKey: config.s3ApiKey,
token = oauth2Token
{ password: hashed, token: t }
password: string
password?: string;
password: Option<String>,
password: SecretStr
token: Uint8Array
password VARCHAR(255) NOT NULL
password: z.string().min(8),
print("password: " + password + "!")
input("Password: ")
if (password === '') return
"password": "Password must be at least 8 characters"
'password' => 'required|min:8'
<input type="password" name="password" key={item.id} />
DB_PASS=§DB_PASSWORD
DB_PASS="§{DB_PASS}"
TOKEN=§(cat token.txt)
TOKEN=ˋcat token.txtˋ
PASSWORD=%DB_PASS%
token: §{{ secrets.GITHUB_TOKEN }}
password: "{{ vault_db_password }}"
password: !vault |
API_KEY=<your key>
API_KEY=your-api-key-here
OPENAI_API_KEY=sk-...
GITHUB_TOKEN=ghp_${'x'.repeat(36)}
PASSWORD=********
DB_PASSWORD=⏎DB_HOST=localhost
PASSWORD_FILE=/run/secrets/db1
PRIVATE_KEY=~/.ssh/id_ed25519
GOOGLE_APPLICATION_CREDENTIALS=keys/service-2026.json
PWD=/home/ann/app2
max_tokens=4096
<Search apiKey={process.env.SEARCH_KEY!} />
const createToken = adapter!.createVerificationToken?.({
CLIENT_SECRET="Paste it here"
TOKEN=§(vault-cli read token) KEY=§{KEY%.pem}
print(f'password={password!r}')
private_key: ed25519.Ed25519PrivateKey,
the directory identified by ˋpathˋ
OAuth 2.0 Device Authorization RFC8628.
private_key = ed25519.Ed25519PrivateKey.from_private_bytes(secret)
{ apiKey: vertexApiKey!, botToken: SLACK_BOT_TOKEN! }
{password:r,strength:i}
token = Base.url_encode64(bytes)
name_token = '[a-z]+[0-9]{2}'
MAX_TOKEN=4096
eos_token="<|endoftext|>"
token_id: 5f1c9d2e-8b7a-4c3d-9e0f-1a2b3c4d5e6f
key: 5f1c9d2e-8b7a-4c3d-9e0f-1a2b3c4d5e6f
cache_key=5f1c9d2e8b7a4c3d6e0f1a2b3c4d5e6f7a8b9c0d
SORT_KEY=created_at
STORAGE_KEY = 'app-settings-v2'
git show 5f1c9d2e8b7a4c3d6e0f1a2b3c4d5e6f7a8b9c0d
secretName: tls-2026
secret: prod-db-2
arn:aws:secretsmanager:eu-west-1:1:secret:db-Ab12Cd
credentials: 'same-origin'
--- PASS: TestLogin2 (0.00s)
All tests pass: 42/42
proxy_pass http://app:8080;
Password: must be at least 8 characters
The password is wrong, and the token is expired.
The password is SHA256-hashed.
Add a password reset page with a --password flag.
Bearer tokens are sent as Authorization: Bearer <token>
Authorization: Bearer §TOKEN
Authorization: ˋBearer §{token}ˋ
Authorization: required for all routes
Cookie: theme=dark
mkdir -p build/out
docker run -p8080:80 -u 1000:1000 nginx
docker run --name mysql -p3306:3306 mysql
mysql -u root -p shop
mysql -p<password>
curl -u "§USER:§PASS" https://example.org
curl -u ann https://example.org
docker login -u ann --password-stdin
echo §TOKEN | docker login --password-stdin
ssh-keygen -N "" -f key
postgres://user:password@localhost/shop
postgres://app:§{DB_PASS}@db/shop
http://localhost:3000/@scope/name
http://localhost:3000?email=ann@example.org
ssh://git@example.org:22/a/b.git
https://example.org/a?code=404&key=name
https://hooks.slack.com/services/T000/B000/XXXXXXXX
const { password, ...safeUser } = user
password: Joi.string().required()
password = models.CharField(max_length=128)
token := r.Header.Get("Authorization")
apiKey = apiKey2
secret = kms.decrypt(blob)['Plaintext']
private readonly apiKey: ApiKey;
password: &str,
Password = request.NewPassword,
let token = lexer.next_token()?;
token: Token::Ident2,
user.password = await hash(pw, 12)
where: { resetToken: hashedToken },
"password": "Passwort vergessen?"
"apiKey": "API key (optional)"
PASSWORD_MIN_LENGTH=12
SECRET_NAME=prod/db/2026
KMS_KEY=alias/app-2026
SSH_KEY=§HOME/.ssh/id_rsa
REDIS_KEY=user:1234:sessions
SSH_AUTH_SOCK=/tmp/ssh-Xk29dk/agent.1234
GITHUB_TOKEN: §{{ github.token }}
password: §(DB_PASSWORD)
api_key = "{{ .Values.apiKey }}"
read -s -p "Password: " PASSWORD
echo "Token: §token"
echo "DB_PASSWORD=" >> .env
grep API_KEY .env | cut -d= -f2
unset GITHUB_TOKEN && gh auth status
gh auth token | pbcopy
kubectl get secret app-db-v2 -o jsonpath='{.data.password}'
docker build --secret id=npmrc,src=.npmrc .
openssl rsa -in key.pem -passin env:PASS
curl -sSfL https://example.org/install.sh | sh -s -- -u user:group
mysql -e "select 1" && mkdir -pv out
git log --author=ann2 --oneline
src/auth/token.ts:142:  const x = 1
lib/password.rb:12:in 'check'
test_password_reset: FAILED (0.42s)
auth/password: 87.5% coverage
The password was changed on 2026-12-01.
The password is stored in 1Password.
We moved the secret to AWS-Secrets-Manager2.
Password: 8-64 characters
Token limit: 200000
Authorization: RBAC via middleware2
ERROR: invalid token: signature-mismatch
commit key 5f1c9d2e8b7a4c3d6e0f1a2b3c4d5e6f7a8b9c0d
https://github.com/org/repo/pull/12#issuecomment-1234567890
https://docs.google.com/document/d/1${randomText(0).mixed(43)}/edit
AUTH=src/oauth2.ts
const accessToken = await auth.getAccessToken({ scopes })
token = tokens[i + 1]
self.api_key = api_key or os.getenv("API_KEY")
secret_key: Optional[str] = None
Password string ˋjson:"password"ˋ
password_hash = bcrypt.hashpw(pw, salt)
def login(username, password=None):
passwordInput: '#login-password'
await page.fill('#password', user.password)
<Input label="Password" type="password" autoComplete="current-password" />
error: Unexpected token: '}' at line 42
SyntaxError: Unexpected token ILLEGAL
token: 'PUNCTUATION'
total tokens: 123456789
ACCESS_TOKEN_EXPIRE_MINUTES=30
TOKEN_URL=https://auth.example.org/oauth2/token
JWT_SECRET=§(openssl rand -hex 32)
export API_KEY="§(pass show work/api)"
password = var.db_password
password = random_password.db.result
password: <%= ENV['DB_PASSWORD'] %>
secretKeyRef:⏎  name: db-creds⏎  key: password
secrets: inherit
id-token: write
key: §{{ runner.os }}-node-§{{ hashFiles('**/package-lock.json') }}
PasswordAuthentication no
FATAL: password authentication failed for user "app"
Access denied for user 'root'@'localhost' (using password: YES)
[sudo] password for ann:
Enter passphrase for key '/home/ann/.ssh/id_ed25519':
Forgot password? Click here.
password: bcrypt-hashed, never stored in plain text
- **Token:** short-lived JWT (15min)
- password: min 8 chars
The secret is rotated every 30days by cron2.
Reset the password to something stronger.
The token is base64url-encoded.
Key: PROJ-1234
key="row-2026-12-01"
FOREIGN KEY (user_id) REFERENCES users(id)
gpg --recv-key 4AEE18F83AFDEB23
ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${randomText(0).base64(43)} ann@host
"integrity": "sha512-${randomText(0).base64(86)}=="
image: app@sha256:${randomText(0).hex(64)}
git commit -m "auth: fix token refresh in v2.3.1"
git commit -m "password: validate length>=12"
grep -rn "password=" src/ | head -20
grep -E "token|secret" -r . --include=*.ts
sed -i 's/DB_PASSWORD=.*/DB_PASSWORD=/' .env
cp -p a b && scp -P 2222 a host:
docker compose -p shop up
mysql -h 127.0.0.1 -P 3306 -u app -p < dump.sql
zip -r out.zip dist -x '*.map'
git@github.com:org/repo.git
https://registry.npmjs.org:443/@types/node
npm_config_registry=https://registry.example.org
hf_hub_download_with_retry_and_backoff_v2
AUTH_PROVIDER=keycloak
auth: oauth2
pass 1: parse; pass 2: typecheck
- ˋsecretˋ: ˋKeyObjectˋ
- Password: unchanged
the session identified by 'name'
getPassword('Sign in')
PASS=§((PASS+1))
if ok; then PASS=§((PASS + 1)); fi
PASSWORD=ˋpass show dbˋ
class Token:⏎    '''A token.'''
password:⏎  minLength8
Enter your password:⏎⏎Thanks
const password =⏎  await prompt()
the token for the first test run is missing
await page.getByLabel('Password').fill('wrong')
signingkey = 4AEE18F83AFDEB23
`)
