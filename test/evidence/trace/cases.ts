/**
 * Traces in the formats of many tools, model-written and model-labelled. `frames` are the places expected, the origin
 * first. The project holds their files and the `decoys`.
 */

// A tab is written ⇥, to be seen.
const trace = (strings) => strings.raw[0].replaceAll('\\`', '`').replaceAll('⇥', '\t').slice(1);

const example = (name, frames, decoys, text) => ({ name, frames, decoys, text });

export const CASES = [
  example(
    'Deno, which names the test above its stack',
    ['src/loan.ts:4', 'src/loan_test.ts:9', 'src/loan_test.ts:7'],
    [],
    trace`
renews a loan => ./src/loan_test.ts:7:6
error: RangeError: too late
    at renew (file:///srv/library/src/loan.ts:4:9)
    at file:///srv/library/src/loan_test.ts:9:3`,
  ),
  example(
    'ExUnit, likewise',
    ['lib/loan.ex:12', 'test/loan_test.exs:6', 'test/loan_test.exs:4'],
    [],
    trace`
  1) test renews a loan (LoanTest)
     test/loan_test.exs:4
     ** (ArithmeticError) bad argument in arithmetic expression
     stacktrace:
       (library 0.1.0) lib/loan.ex:12: Loan.renew/1
       test/loan_test.exs:6: (test)`,
  ),
  example(
    'Node, uncaught with a cause',
    ['lib/db.js:4', 'lib/loans.js:7', 'lib/loans.js:9'],
    ['db.js'],
    trace`
/srv/library/lib/loans.js:9
    throw new Error('no loan', { cause });
    ^

Error: no loan
    at lend (/srv/library/lib/loans.js:9:11) {
  [cause]: TypeError: pool is not a function
      at query (/srv/library/lib/db.js:4:3)
      at lend (/srv/library/lib/loans.js:7:5)
}`,
  ),
  example(
    'Node 12, with its own modules by bare name',
    ['src/feed.js:30'],
    ['events.js', 'src/internal/timers.js'],
    trace`
events.js:292
      throw er; // Unhandled 'error' event
      ^

Error: socket closed
    at Socket.onEnd (/opt/library/src/feed.js:30:9)
    at Socket.emit (events.js:315:20)
    at listOnTimeout (internal/timers.js:554:17)`,
  ),
  example(
    'Node, a warning before the error',
    ['src/b.js:8', 'src/a.js:2'],
    [],
    trace`
(node:411) [DEP0005] DeprecationWarning: Buffer() is deprecated
    at pack (/app/src/a.js:2:10)
RangeError: too late
    at renew (/app/src/b.js:8:3)`,
  ),
  example(
    'Node, a look-alike outside the project',
    ['src/due.js:3', 'src/main.js:9'],
    ['src/index.js', 'index.js'],
    trace`
Error: no date
    at due (/home/kim/library/src/due.js:3:9)
    at each (/home/kim/linked-tool/src/index.js:77:1)
    at gone (/home/kim/library/tools/index.js:5:1)
    at main (/home/kim/library/src/main.js:9:1)`,
  ),
  example(
    'Node, built code with no map',
    [],
    ['src/loans.js', 'loans.js'],
    trace`
Error: no date
    at due (/home/kim/library/dist/loans.js:3:9)`,
  ),
  example(
    'Node, one folder mounted in a container',
    ['api/src/db.js:3', 'api/index.js:9'],
    ['index.js', 'web/index.js'],
    trace`
Error: no pool
    at query (/usr/src/app/src/db.js:3:9)
    at main (/usr/src/app/index.js:9:1)`,
  ),
  example(
    'Node, spaces and brackets on Windows',
    ['my src/due date.js:3'],
    ['date.js'],
    trace`
Error: no date
    at due (C:\Program Files (x86)\Town Library\my src\due date.js:3:9)
    at run (C:\Program Files (x86)\Town Library\node_modules\a b\date.js:1:1)`,
  ),
  example(
    'Node, an encoded URL',
    ['图书 馆/借阅.mjs:12'],
    ['借阅.mjs'],
    trace`
Error: 没有这本书
    at file:///D:/my%20work/%E5%9B%BE%E4%B9%A6%20%E9%A6%86/%E5%80%9F%E9%98%85.mjs:12:7`,
  ),
  example(
    'Node, an inspected stack',
    ['src/due.js:3', 'src/main.js:9'],
    [],
    trace`
{
  stack: 'Error: no date\n' +
    '    at due (C:\\new\\src\\due.js:3:9)\n' +
    '    at main (C:\\new\\src\\main.js:9:1)'
}`,
  ),
  example(
    'Firefox and Vite',
    ['src/Shelf.tsx:14', 'shared/isbn.ts:3', 'src/main.tsx:8'],
    ['src/client.js'],
    trace`
Uncaught TypeError: book is undefined
Shelf/<@http://localhost:5173/src/Shelf.tsx?t=1712345678901:14:22
check@http://localhost:5173/@fs/Users/kim/library/shared/isbn.ts:3:9
render@http://localhost:5173/node_modules/.vite/deps/client.js?v=9f2c:1154:26
@http://localhost:5173/src/main.tsx:8:1`,
  ),
  example(
    'Safari, with a script from another site',
    ['static/js/shelf.js:4', 'static/js/boot.js:2'],
    ['static/js/track.js'],
    trace`
TypeError: undefined is not an object (evaluating 'book.title')
title@https://books.example.org/js/shelf.js:4:15
forEach@[native code]
wrap@https://stats.example.net/js/track.js:1:900
global code@https://books.example.org/js/boot.js:2:6`,
  ),
  example(
    'Next.js',
    ['app/(site)/books/[...id]/page.tsx:11', 'lib/db.ts:5'],
    ['app/page.tsx'],
    trace`
 ⨯ Error: no such book
    at Page (webpack-internal:///(rsc)/./app/(site)/books/[...id]/page.tsx:11:15)
    at async find (webpack://_N_E/./lib/db.ts?8a1f:5:3)
    at async render (/w/node_modules/next/dist/server/page.tsx:1:2)`,
  ),
  example(
    'Vue through loaders',
    ['src/Shelf.vue:21'],
    ['index.js'],
    trace`
TypeError: Cannot read properties of null
    at Proxy.sort (webpack-internal:///./node_modules/babel-loader/lib/index.js!./src/Shelf.vue?vue&type=script&lang=js:21:9)`,
  ),
  example(
    'Deno',
    ['routes/lend.ts:6'],
    ['http/server.ts', 'mod.ts'],
    trace`
error: Uncaught (in promise) Error: closed
    at lend (file:///home/kim/library/routes/lend.ts:6:9)
    at Server.respond (https://deno.land/std@0.200.0/http/server.ts:299:18)
    at eventLoopTick (ext:core/01_core.js:183:11)`,
  ),
  example(
    'Jest, with a log before the failure',
    ['test/due.test.js:8', 'src/due.js:2'],
    [],
    trace`
  console.log
    checking

      at log (src/due.js:2:11)

 FAIL  test/due.test.js
  ● is due

    Expected: 14
    Received: 13

      at Object.toBe (test/due.test.js:8:20)`,
  ),
  example(
    'Vitest in one package of several',
    ['packages/web/src/a.test.ts:4'],
    ['src/a.test.ts', 'packages/api/src/a.test.ts'],
    trace`
 RUN  v3.1.0 /home/kim/library/packages/web

 FAIL  src/a.test.ts > sorts
AssertionError: expected 1 to be 2
 ❯ src/a.test.ts:4:13`,
  ),
  example(
    'Playwright',
    ['e2e/pages/shelf.ts:9', 'e2e/lend.spec.ts:6', 'e2e/lend.spec.ts:3'],
    [],
    trace`
  1) [chromium] › e2e/lend.spec.ts:3:5 › lends a book

    Error: locator.click: Timeout 5000ms exceeded.
        at Shelf.open (/ci/e2e/pages/shelf.ts:9:20)
        at /ci/e2e/lend.spec.ts:6:9`,
  ),
  example(
    'esbuild',
    ['src/b.js:2', 'src/a.js:1'],
    [],
    trace`
▲ [WARNING] Duplicate key "id" in object literal [duplicate-object-key]

    src/a.js:1:9:

✘ [ERROR] Could not resolve "./gone"

    src/b.js:2:7:`,
  ),
  example(
    'webpack',
    ['src/shelf.js:4'],
    [],
    trace`
ERROR in ./src/shelf.js 4:0-31
Module not found: Error: Can't resolve './gone'`,
  ),
  example(
    'ESLint',
    ['src/b.js:9', 'src/a.js:3'],
    ['a.js'],
    trace`
C:\work\town library\src\a.js
  3:7  warning  'x' is never used  no-unused-vars

C:\work\town library\src\b.js
  9:1  error  'y' is not defined  no-undef`,
  ),
  example(
    'Python, with a log line and a warning first',
    ['lib/due.py:8', 'main.py:4', 'main.py:2', 'lib/old.py:5'],
    ['json/decoder.py'],
    trace`
INFO [main.py:2] starting
/app/lib/old.py:5: RemovedInNextWarning: use lend()
Traceback (most recent call last):
  File "/app/main.py", line 4, in <module>
  File "/app/lib/due.py", line 8, in due
  File "/usr/local/lib/python3.12/json/decoder.py", line 355, in raw_decode
json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)`,
  ),
  example(
    'Python, installed by tox',
    ['src/library/due.py:8', 'tests/test_due.py:4'],
    ['src/library/six/api.py'],
    trace`
tests/test_due.py:4: in test_due
    due(None)
.tox/py312/lib/python3.12/site-packages/library/due.py:8: in due
    return api.day(loan)
.tox/py312/lib/python3.12/site-packages/six/api.py:2: in day
    raise ValueError
E   ValueError`,
  ),
  example(
    'Python, an exception group',
    ['jobs.py:3', 'jobs.py:7', 'main.py:12'],
    [],
    trace`
  + Exception Group Traceback (most recent call last):
  |   File "/app/main.py", line 12, in run
  | ExceptionGroup: unhandled errors in a TaskGroup (1 sub-exception)
  +-+---------------- 1 ----------------
    | Traceback (most recent call last):
    |   File "/app/jobs.py", line 7, in remind
    |   File "/app/jobs.py", line 3, in send
    | OSError: no mail
    +------------------------------------`,
  ),
  example(
    'faulthandler',
    ['scan.py:18', 'main.py:2'],
    [],
    trace`
Fatal Python error: Segmentation fault

Current thread 0x00007f14efb6d740 (most recent call first):
  File "/app/scan.py", line 18 in read
  File "/app/main.py", line 2 in <module>`,
  ),
  example(
    'IPython',
    ['lib/due.py:3', 'lib/due.py:8'],
    [],
    trace`
KeyError                                  Traceback (most recent call last)
Cell In[1], line 1
----> 1 due({})

File ~/library/lib/due.py:8, in due(loan)
----> 8     return day(loan)

File ~/library/lib/due.py:3, in day(loan)
----> 3     return loan["day"]

KeyError: 'day'`,
  ),
  example(
    'IPython 7',
    ['lib/day.py:3', 'lib/due.py:8'],
    [],
    trace`
KeyError                                  Traceback (most recent call last)
~/library/lib/due.py in due(loan)
----> 8     return day(loan)

~/library/lib/day.py in day(loan)
----> 3     return loan["day"]

KeyError: 'day'`,
  ),
  example(
    'Python on Lambda',
    ['due.py:3', 'handler.py:9'],
    [],
    trace`
{"errorMessage": "'day'", "errorType": "KeyError", "stackTrace": ["  File \"/var/task/handler.py\", line 9, in handle\n    due(event)\n", "  File \"/var/task/due.py\", line 3, in due\n    return loan['day']\n"]}`,
  ),
  example(
    'Python on one line',
    ['due.py:3', 'main.py:9', 'main.py:11'],
    [],
    trace`
Traceback (most recent call last): File "/app/main.py", line 9, in run due(x) File "/app/due.py", line 3, in due KeyError: 'day' During handling of the above exception, another exception occurred: Traceback (most recent call last): File "/app/main.py", line 11, in run SystemExit: 1`,
  ),
  example(
    'pylint',
    ['lib/due.py:20', 'lib/due.py:1'],
    [],
    trace`
************* Module lib.due
lib/due.py:1:0: C0114: Missing module docstring (missing-module-docstring)
lib/due.py:20:15: E0602: Undefined variable 'DEBUG' (undefined-variable)`,
  ),
  example(
    'Spring, with a suppressed error',
    ['src/main/java/org/town/Db.java:5', 'src/main/java/org/town/Api.java:20', 'src/main/java/org/town/Pool.java:9'],
    ['src/main/java/util/Optional.java', 'src/main/java/org/town/web/Servlet.java'],
    trace`
java.lang.IllegalStateException: no loan
⇥at org.town.Api.lend(Api.java:20) ~[classes/:na]
⇥at org.springframework.web.Servlet.service(Servlet.java:883) ~[spring-webmvc-6.1.jar:6.1]
⇥Suppressed: java.io.IOException: not closed
⇥⇥... 3 common frames omitted
⇥Caused by: java.io.IOException: busy
⇥⇥at org.town.Pool.close(Pool.java:9) ~[classes/:na]
Caused by: java.util.NoSuchElementException: No value present
⇥at java.base/java.util.Optional.get(Optional.java:143) ~[na:na]
⇥at app//org.town.Db.find(Db.java:5) ~[classes/:na]`,
  ),
  example(
    'Kotlin, without the outer packages',
    ['src/main/kotlin/loans/Due.kt:7', 'src/test/kotlin/DueTest.kt:12'],
    ['src/main/kotlin/fines/Due.kt'],
    trace`
java.lang.IllegalArgumentException: Failed requirement.
⇥at org.town.loans.DueKt.due$default(Due.kt:7)
⇥at org.town.DueTest.is due in two weeks(DueTest.kt:12)`,
  ),
  example(
    'Android',
    ['app/src/main/java/org/town/Shelf.kt:31'],
    ['app/src/main/java/org/town/Activity.java'],
    trace`
03-14 12:30:45.120  8214  8214 E AndroidRuntime: FATAL EXCEPTION: main
03-14 12:30:45.120  8214  8214 E AndroidRuntime: java.lang.RuntimeException: Unable to start activity
03-14 12:30:45.120  8214  8214 E AndroidRuntime: ⇥at android.app.Activity.start(Activity.java:3449)
03-14 12:30:45.120  8214  8214 E AndroidRuntime: Caused by: java.lang.NullPointerException
03-14 12:30:45.120  8214  8214 E AndroidRuntime: ⇥at org.town.Shelf.onCreate(Shelf.kt:31)`,
  ),
  example(
    'Gradle',
    ['src/test/java/org/town/loans/DueTest.java:27'],
    ['src/test/java/org/town/fines/DueTest.java'],
    trace`
org.town.loans.DueTest > isDue FAILED
    org.opentest4j.AssertionFailedError at DueTest.java:27`,
  ),
  example(
    'kotlinc',
    ['src/B.kt:12', 'src/C.kt:4', 'src/A.kt:3'],
    [],
    trace`
w: file:///ci/library/src/A.kt:3:9 Variable 'x' is never used
e: file:///ci/library/src/B.kt:12:5 Unresolved reference: due
e: /ci/library/src/C.kt: (4, 1): Expecting a top level declaration`,
  ),
  example(
    'Maven',
    ['src/main/java/B.java:12', 'src/main/java/A.java:3'],
    [],
    trace`
[WARNING] /ci/library/src/main/java/A.java:[3,8] [deprecation] Date(String) has been deprecated
[ERROR] /C:/ci/library/src/main/java/B.java:[12,5] cannot find symbol`,
  ),
  example(
    'MSBuild',
    ['Api/Due.cs:12', 'Api/Old.cs:3'],
    ['Web/Due.cs'],
    trace`
1>C:\src\Library\Api\Old.cs(3,9,3,14): warning CS0168: never used [C:\src\Library\Api\Api.csproj]
1>C:\src\Library\Api\Due.cs(12,5): error CS1002: ; expected [C:\src\Library\Api\Api.csproj]`,
  ),
  example(
    '.NET in German',
    ['Api/Due.cs:42'],
    [],
    trace`
System.NullReferenceException: Der Objektverweis wurde nicht auf eine Objektinstanz festgelegt.
   bei Library.Due.Day(Loan loan) in C:\Meine Projekte\Library\Api\Due.cs:Zeile 42.`,
  ),
  example(
    'Unity',
    ['Assets/Scripts/Shelf Row.cs:18'],
    ['Assets/Scripts/Button.cs'],
    trace`
NullReferenceException: Object reference not set to an instance of an object
ShelfRow.Open () (at Assets/Scripts/Shelf Row.cs:18)
UnityEngine.UI.Button.Press () (at ./Library/PackageCache/com.unity.ugui@1.0.0/Scripts/Button.cs:70)
UnityEngine.Events.UnityEvent.Invoke () (at <f7237cf7abef49bfbb552d7eb076e422>:0)`,
  ),
  example(
    'MSVC',
    ['src/due.cpp:14', 'src/due.h:2'],
    [],
    trace`
C:\library\src\due.h(2) : warning C4101: 'n': unreferenced local variable
C:\library\src\due.cpp(14): error C2065: 'day': undeclared identifier`,
  ),
  example(
    'make in a subfolder',
    ['src/net/util.c:8'],
    ['util.c', 'src/db/util.c'],
    trace`
make[1]: Entering directory '/home/kim/library/src/net'
util.c:8:3: error: use of undeclared identifier 'DEBUG'`,
  ),
  example(
    'g++, an error within a template',
    ['src/sort.cpp:5', 'src/sort.cpp:1'],
    ['include/bits/ops.h'],
    trace`
In file included from /usr/include/c++/12/algorithm:60,
                 from src/sort.cpp:1:
src/sort.cpp:5:10:   required from here
/usr/include/c++/12/bits/ops.h:45:23: error: no match for ‘operator<’`,
  ),
  example(
    'lldb',
    ['src/due.c:7', 'src/main.c:3'],
    [],
    trace`
* thread #1, stop reason = EXC_BAD_ACCESS (code=1, address=0x0)
  * frame #0: 0x0000000100003f5c library\`due(loan=0x0) at due.c:7:12
    frame #1: 0x0000000100003f90 library\`main at main.c:3:5`,
  ),
  example(
    'Valgrind',
    ['src/loan/util.c:7', 'src/main.c:3'],
    ['src/net/util.c'],
    trace`
==71== Invalid read of size 4
==71==    at 0x109158: loan_days (util.c:7)
==71==    by 0x109183: main (main.c:3)
==71==    at 0x48455EF: calloc (vg_replace_malloc.c:1328)`,
  ),
  example(
    'Go, with the module cache',
    ['web/lend.go:21', 'main.go:9'],
    ['web/context.go', 'http/server.go'],
    trace`
2025/03/14 12:30:45 main.go:9: listening
panic: assignment to entry in nil map

goroutine 7 [running]:
main.lend(0xc000112000)
⇥/go/src/app/web/lend.go:21 +0x1d
github.com/acme/web.(*Context).Next(...)
⇥/go/pkg/mod/github.com/acme/web@v1.9.1/context.go:174
net/http.(*conn).serve(0xc0000a2000)
⇥/usr/local/go/src/net/http/server.go:2009 +0x5f4`,
  ),
  example(
    'Go, built with -trimpath',
    ['loans/due.go:5', 'main.go:9'],
    ['panic.go'],
    trace`
panic({0x4a1, 0x4e2})
⇥runtime/panic.go:770 +0x132
example.org/library/loans.Due(...)
⇥example.org/library/loans/due.go:5
main.main()
⇥example.org/library/main.go:9 +0x18`,
  ),
  example(
    'go test in two packages',
    ['fines/a_test.go:4', 'loans/a_test.go:6'],
    ['a_test.go'],
    trace`
--- FAIL: TestA (0.00s)
    a_test.go:4: got 1, want 2
FAIL⇥example.org/library/fines⇥0.002s
--- FAIL: TestA (0.00s)
    a_test.go:6: got 3, want 4
FAIL⇥example.org/library/loans⇥0.002s`,
  ),
  example(
    'testify',
    ['loans/check_test.go:11', 'loans/due_test.go:20'],
    ['fines/due_test.go'],
    trace`
--- FAIL: TestDue (0.00s)
    due_test.go:20:
        ⇥Error Trace:⇥/ci/loans/check_test.go:11
        ⇥            ⇥⇥⇥⇥/ci/loans/due_test.go:20
        ⇥Error:      ⇥Not equal:
FAIL⇥example.org/library/loans⇥0.002s`,
  ),
  example(
    'go build',
    ['loans/due.go:5', 'loans/fine.go:9'],
    [],
    trace`
# example.org/a-long-name-for-a-town-library/internal/loans
loans/due.go:5:2: undefined: day
loans/fine.go:9:1: missing return`,
  ),
  example(
    'Rust before 1.73',
    ['src/due.rs:4', 'src/main.rs:2'],
    ['src/de.rs'],
    trace`
thread 'main' panicked at 'no day', /home/kim/.cargo/registry/src/index-6f17/dates-1.0.0/src/de.rs:88:5
stack backtrace:
   3: library::due::day
             at .\src\due.rs:4:5
   4: library::main
             at .\src\main.rs:2:5`,
  ),
  example(
    'Ruby 3.4, with a cause',
    ['lib/due.rb:4', 'bin/lend:9', 'lib/due.rb:6'],
    ['lib/json/common.rb'],
    trace`
lib/due.rb:6:in 'Due#load': bad (ArgumentError)
⇥from bin/lend:9:in '<main>'
/opt/ruby/lib/ruby/3.4.0/json/common.rb:353:in 'JSON.parse': unexpected end (JSON::ParserError)
⇥from lib/due.rb:4:in 'Due#load'
⇥from bin/lend:9:in '<main>'`,
  ),
  example(
    'Ruby 2.5',
    ['lib/due.rb:4', 'lib/due.rb:8', 'main.rb:2'],
    [],
    trace`
Traceback (most recent call last):
⇥2: from main.rb:2:in \`<main>'
⇥1: from /w/lib/due.rb:8:in \`due'
/w/lib/due.rb:4:in \`day': no day (RuntimeError)`,
  ),
  example(
    'RSpec',
    ['lib/day.rb:2', 'lib/due.rb:6', 'spec/due_spec.rb:5', 'spec/due_spec.rb:4'],
    [],
    trace`
  1) Due is in two weeks
     ArgumentError:
       bad
     # ./lib/due.rb:6:in \`rescue in due'
     # ./spec/due_spec.rb:5:in \`block (2 levels) in <top (required)>'
     # ------------------
     # --- Caused by: ---
     # KeyError:
     #   ./lib/day.rb:2:in \`fetch'

rspec ./spec/due_spec.rb:4 # Due is in two weeks`,
  ),
  example(
    'Rails',
    ['app/models/loan.rb:3'],
    ['lib/tasks.rb'],
    trace`
NoMethodError (undefined method \`day' for nil):

chores (2.1.0) lib/tasks.rb:9:in \`run'
app/models/loan.rb:3:in \`due'`,
  ),
  example(
    'Laravel',
    ['app/Db.php:5', 'app/Loan.php:12', 'artisan:37'],
    ['src/Connection.php'],
    trace`
[2025-03-14 12:30:45] local.ERROR: no loan {"exception":"[object] (RuntimeException(code: 0): no loan at /var/www/app/Loan.php:12)
[stacktrace]
#0 /var/www/artisan(37): App\\Loan->lend()

[previous exception] [object] (PDOException(code: 0): gone at /var/www/vendor/acme/db/src/Connection.php:70)
[stacktrace]
#0 /var/www/app/Db.php(5): Acme\\Connection->run()
"}`,
  ),
  example(
    'PHP, frames as records',
    ['app/Db.php:5', 'app/Loan.php:12'],
    [],
    trace`
{"message":"gone","file":"\/var\/www\/app\/Db.php","line":5,"trace":[{"file":"\/var\/www\/app\/Loan.php","line":12,"function":"run"}]}`,
  ),
  example(
    'Xdebug',
    ['src/Due.php:8', 'index.php:3'],
    [],
    trace`
PHP Fatal error:  Allowed memory size exhausted in /var/www/vendor/acme/Dates.php on line 9
PHP Stack trace:
PHP   1. {main}() /var/www/index.php:0
PHP   2. Due->day() /var/www/index.php:3
PHP   3. Acme\Dates::add() /var/www/src/Due.php:8`,
  ),
  example(
    'Perl',
    ['lib/Due.pm:4', 'lend:2'],
    ['lib/Try/Tiny.pm'],
    trace`
no day at lib/Due.pm line 4, <STDIN> line 1.
⇥eval {...} called at /usr/share/perl5/Try/Tiny.pm line 100
⇥Due::day() called at ./lend line 2`,
  ),
  example(
    'Dart tests',
    ['lib/due.dart:7', 'test/due_test.dart:12'],
    ['lib/src/client.dart'],
    trace`
00:01 +0 -1: is due [E]
  Bad state: No element
  dart:core                         List.first
  package:http/src/client.dart 9:3  Client.get
  package:library/due.dart 7:18     due
  test/due_test.dart 12:5           main.<fn>`,
  ),
  example(
    'Flutter',
    ['lib/shelf.dart:30', 'lib/main.dart:14'],
    [],
    trace`
The relevant error-causing widget was:
  Shelf Shelf:file:///Users/kim/app/lib/main.dart:14:13

When the exception was thrown, this was the stack:
#0      Shelf.build (package:library/shelf.dart:30:21)`,
  ),
  example(
    'Babel',
    ['src/due.js:3'],
    ['index.js'],
    trace`
SyntaxError: /ci/library/src/due.js: Unexpected token, expected "," (3:5)
    at raise (/ci/library/node_modules/@babel/parser/lib/index.js:367:19)`,
  ),
  example(
    'PHP, a wrong argument',
    ['src/Due.php:3', 'index.php:9'],
    [],
    trace`
Fatal error: Uncaught TypeError: due(): Argument #1 must be of type int, called in /www/index.php on line 9 and defined in /www/src/Due.php:3
Stack trace:
#0 /www/index.php(9): due('x')`,
  ),
  example(
    'Python in HTML',
    ['due.py:3', 'main.py:9'],
    [],
    trace`
  File &quot;/app/main.py&quot;, line 9, in run
  File &quot;/app/due.py&quot;, line 3, in due`,
  ),
  example(
    'Bun',
    ['src/due.ts:4', 'src/main.ts:9'],
    ['due.ts', 'src/main.js'],
    trace`
3 | export function due(loan) {
4 |   return loan.days.length;
                  ^
TypeError: undefined is not an object (evaluating 'loan.days.length')
      at due (/srv/library/src/due.ts:4:15)
      at map (1:11)
      at /srv/library/src/main.ts:9:1
      at moduleEvaluation (native:1:11)
      at loadAndEvaluateModule (bun:main:2:1)

Bun v1.1.38 (Linux x64)`,
  ),
  example(
    'Scala under sbt, with a cause',
    ['src/main/scala/town/loans/Due.scala:12', 'src/main/scala/town/Main.scala:7', 'src/main/scala/town/Main.scala:9'],
    ['src/main/scala/town/fines/Due.scala', 'src/main/scala/town/List.scala'],
    trace`
[error] java.lang.IllegalStateException: no loan
[error] ⇥at town.Main$.main(Main.scala:9)
[error] Caused by: scala.MatchError: None (of class scala.None$)
[error] ⇥at town.loans.Due$.$anonfun$days$1(Due.scala:12)
[error] ⇥at scala.collection.immutable.List.map(List.scala:246)
[error] ⇥at town.Main$.main(Main.scala:7)
[error] ⇥... 3 more`,
  ),
  example(
    'Scala 3, a warning before the error',
    ['src/main/scala/Due.scala:12', 'src/main/scala/Main.scala:3'],
    [],
    trace`
-- [E129] Potential Issue Warning: /srv/library/src/main/scala/Main.scala:3:2 --
3 |  1
  |  ^
  |  A pure expression does nothing in statement position
-- [E007] Type Mismatch Error: /srv/library/src/main/scala/Due.scala:12:18 -----
12 |  val days: Int = "7"
   |                  ^^^`,
  ),
  example(
    'ScalaTest',
    ['src/test/scala/DueSpec.scala:14'],
    [],
    trace`
[info] DueSpec:
[info] - should count days *** FAILED ***
[info]   6 did not equal 7 (DueSpec.scala:14)`,
  ),
  example(
    'xUnit, with an inner error',
    ['Library/Due.cs:12', 'Library/Loans.cs:30', 'Library.Tests/LoanTests.cs:18'],
    ['Library/Assert.cs'],
    trace`
[xUnit.net 00:00:00.41]     Library.Tests.LoanTests.Lends [FAIL]
[xUnit.net 00:00:00.41]       System.InvalidOperationException : no loan
[xUnit.net 00:00:00.41]       ---- System.FormatException : not a date
[xUnit.net 00:00:00.42]       Stack Trace:
[xUnit.net 00:00:00.42]         /src/Library/Loans.cs(30,0): at Library.Loans.Lend(Int32 id)
[xUnit.net 00:00:00.42]         /src/Library.Tests/LoanTests.cs(18,0): at Library.Tests.LoanTests.Lends()
[xUnit.net 00:00:00.42]         ----- Inner Stack Trace -----
[xUnit.net 00:00:00.42]         /src/Library/Due.cs(12,0): at Library.Due.Parse(String text)`,
  ),
  example(
    'PHPUnit, with a cause',
    ['src/Due.php:12', 'src/Loans.php:30', 'tests/LoansTest.php:18'],
    ['src/TestCase.php'],
    trace`
There was 1 error:

1) Tests\LoansTest::testLends
RuntimeException: no loan

/app/src/Loans.php:30
/app/tests/LoansTest.php:18
/app/vendor/phpunit/phpunit/src/Framework/TestCase.php:1146

Caused by
InvalidArgumentException: not a date

/app/src/Due.php:12

ERRORS!
Tests: 3, Assertions: 2, Errors: 1.`,
  ),
  example(
    'React, a component stack below a warning and an error',
    ['src/Loan.jsx:8', 'src/Loan.jsx:5', 'src/App.jsx:20', 'src/Shelf.jsx:11'],
    ['src/react-router-dom.js'],
    trace`
Warning: Each child in a list should have a unique "key" prop.
    in li (at Shelf.jsx:11)
    in Shelf (created by App)
Uncaught TypeError: loan is undefined
    at Loan (Loan.jsx:8:14)
The above error occurred in the <Loan> component:

    at Loan (http://localhost:5173/src/Loan.jsx?t=1712:5:17)
    at div
    at Routes (http://localhost:5173/node_modules/.vite/deps/react-router-dom.js?v=9a:41:5)
    in App (at App.jsx:20)`,
  ),
  example(
    'go vet',
    ['loans/due.go:14', 'loans/lend.go:9', 'fines/due.go:3'],
    ['due.go'],
    trace`
# example.com/library/loans
# [example.com/library/loans]
loans/due.go:14:2: fmt.Printf format %d has arg name of wrong type string
loans/lend.go:9:11: Lend passes lock by value: sync.Mutex
# example.com/library/fines
vet: fines/due.go:3:8: undefined: rate`,
  ),
  example(
    "Go's race detector",
    ['loans/count.go:12', 'loans/count_test.go:15', 'loans/count.go:17', 'loans/count_test.go:14'],
    ['fines/count.go', 'internal/testing/testing.go'],
    trace`
==================
WARNING: DATA RACE
Write at 0x00c00001c0f8 by goroutine 8:
  example.com/library/loans.(*Count).Add()
      /src/library/loans/count.go:12 +0x44
  example.com/library/loans.TestCount.func1()
      /src/library/loans/count_test.go:15 +0x30

Previous read at 0x00c00001c0f8 by goroutine 7:
  example.com/library/loans.(*Count).Total()
      /src/library/loans/count.go:17 +0x3a
  testing.tRunner()
      /usr/local/go/src/testing/testing.go:1689 +0x21e

Goroutine 8 (running) created at:
  example.com/library/loans.TestCount()
      /src/library/loans/count_test.go:14 +0x7c
==================
--- FAIL: TestCount (0.00s)
    count_test.go:14: counting
    testing.go:1398: race detected during execution of test
FAIL⇥example.com/library/loans⇥0.012s`,
  ),
  example(
    'Go, with the stack that a handler logged on recovering',
    ['loans/due.go:10', 'web/routes.go:31', 'web/recover.go:14'],
    [],
    trace`
goroutine 1 [running]:
main.guard.func1()
⇥/srv/library/web/recover.go:14 +0x95
panic({0x4f3a20?, 0xc000018120?})
⇥/usr/local/go/src/runtime/panic.go:860 +0x13a
library/loans.Due(...)
⇥/srv/library/loans/due.go:10
main.serve()
⇥/srv/library/web/routes.go:31 +0x3b`,
  ),
  example(
    'go test, with a log line before the failure',
    ['loans/due_test.go:11', 'loans/due_test.go:10'],
    [],
    trace`
--- FAIL: TestDue (0.00s)
    due_test.go:10: lending
    due_test.go:11: got 1, want 2
FAIL⇥example.org/library/loans⇥0.002s`,
  ),
  example(
    "Python, below a logger's place and a task's",
    ['due.py:6', 'jobs.py:4', 'log.py:9', 'jobs.py:3'],
    [],
    trace`
ERROR log.py:9 Task exception was never retrieved
future: <Task finished coro=<remind() done, defined at /app/jobs.py:3>>
Traceback (most recent call last):
  File "/app/jobs.py", line 4, in <module>
  File "/app/due.py", line 6, in <lambda>
ZeroDivisionError: division by zero`,
  ),
  example(
    'Jest, with an error printed before the failure',
    ['test/due.test.js:7', 'src/log.js:3'],
    [],
    trace`
  console.error
    no reader

    > 3 |   console.error(new Error(text).message);
        |           ^

      at report (src/log.js:3:11)

  ● is due

      at Object.toBe (test/due.test.js:7:24)`,
  ),
  example(
    'Perl, a warning before the error',
    ['bin/fines.pl:4', 'bin/fines.pl:3'],
    [],
    trace`
Use of uninitialized value $days in addition (+) at bin/fines.pl line 3.
no reader at bin/fines.pl line 4.`,
  ),
  example(
    'Sass',
    ['styles/parts/_shelf.scss:2', 'styles/main.scss:5'],
    [],
    trace`
Error: Undefined variable.
  styles/parts/_shelf.scss 2:10  shelf()
  styles/main.scss 5:5           root stylesheet`,
  ),
  example(
    'a linter, with its messages as records under their file',
    ['src/due.js:3', 'src/due.js:8'],
    [],
    trace`
[{"filePath":"/ci/src/due.js","messages":[{"message":"no day","line":3},{"message":"no fine","line":8}]}]`,
  ),
  example('two files that nothing tells apart', [], ['db/util.c', 'net/util.c'], 'util.c:7:1: error: expected a name'),
];
