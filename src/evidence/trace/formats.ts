/**
 * What tools print, as data. A pattern that is run on a whole line is anchored or repeats a bounded number of times,
 * so that it takes linear time. The others see a few hundred characters at most.
 */
import { anyOf } from '../../text';

/** What follows a file's name to give a place in it. The first number captured is the line, the second the column. */
export const POSITION = anyOf(
  [
    /:(\d{1,7})(?::(\d{1,8}))?/, // most tools
    /\?[\w=&.%+-]{1,120}:(\d{1,7})(?::(\d{1,8}))?/, // a URL with a query
    /\((\d{1,7})(?:, ?(\d{1,8})(?:,\d+,\d+)?)?\)/, // tsc, MSBuild, MSVC, PHP
    /: ?[[(](\d{1,7})(?:, ?(\d{1,8}))?[\])]/, // Maven, Kotlin
    /:(?:line|行号|行|Zeile|ligne|línea|linha|riga|строка|줄|wiersz|satır|řádek|regel|rad) (\d{1,7})/, // .NET
    /["'”]{0,2}[,:]? (?:on |at )?[Ll]ine:? (\d{1,7})/, // Python, Perl, PHP, shells, Unity
    /(?:,line=|#L)(\d{1,7})/, // GitHub
    /["'],\s{0,40}["']?line(?:no|Number|_number)?["']?: ?(\d{1,7})/, // a frame as a record
    /(?<=\.(?:[jt]sx?|vue|dart|s[ac]ss)) \(?(\d{1,7}):(\d{1,8})/, // webpack, Next.js, Dart's test runner, Sass
    /(?<=\.[jt]sx?): [^()]{1,120} \((\d{1,7}):(\d{1,8})\)/, // Babel
  ],
  'g',
);

/** A name with no extension is a file only where the words around it say so, unlike `localhost:3000`. */
export const BARE_FILE = /(?:^|\/)(?:[A-Z][a-z]+file|artisan|(?:bin|scripts?)\/[\w-]+)$|^node:/;
export const BARE_FILE_POSITION = /^(?:", line \d|:\d+:in )/;
export const HOST = /^(?:\w+:)?\/\/[^/]*$|^[^/]*\.(?:com|org|net|io|dev|cn|local|internal)$/;

/** In a linter's report a file's name stands alone, and its positions are listed below it. */
export const LISTING_HEADING = /\.[A-Za-z]\w{0,9}$|\.py in \S+\(/;
export const LISTED_POSITION = anyOf([
  /^\s*(?:Line )?(?<line>\d{1,7}):(?<column>\d{1,8}):? +(?=error|warning|[✖⚠×‼]|(?<= {2})\S)/,
  /^-+> (?<arrow>\d{1,7}) /, // IPython before 8
]);

export interface FrameFormat {
  /** Tested on the line with `§` in place of the path and position. May capture the function's `name`. */
  shape: RegExp;
  /** Which files such frames are in, where another tool prints the same shape. */
  file?: RegExp;
  /** Whether such frames are printed with the innermost last. */
  innermostLast?: boolean;
}

/** Lines that are one frame of a stack and say nothing else. The first that fits is taken. */
export const FRAME_FORMATS: FrameFormat[] = [
  { shape: /File "§ in (?<name>\S+)$/ }, // faulthandler
  { shape: /File \S{0,6}§(?:, in (?<name>[\w.]+))?/, innermostLast: true }, // Python, IPython
  { shape: /^\s*§:(?: in (?<name>\S+))?$/, file: /\.py$/, innermostLast: true }, // pytest
  { shape: /^\s*§ in (?<name>\S+)$/, innermostLast: true }, // Rich
  { shape: /^(?:PHP)? +\d+\. .*§$|^ +[\d.]+ +\d+ +\d+\. /, innermostLast: true }, // Xdebug
  { shape: /^\s*at (?:async |new )?(?<name>[\w$.]+) \(§\)/ }, // V8
  { shape: /^\s*at [\w$./@<>-]*\.(?<name>[\w$]+)\(§\)/ }, // JVM
  { shape: /^\s*at [\w.`+]*\.(?<name>\w+)\(.* in §$/ }, // .NET
  { shape: /^\s*(?:at|❯|在|bei|à|en|em|в|場所|위치:) / },
  { shape: /^\s*(?:from |# |\d+: from )?§:in [`'](?:(?:block|rescue) [^']*in (?:\S+[#.])?(?<name>\w+))?[^']*'$/ }, // Ruby
  { shape: /^\s*(?:\* )?(?:frame )?#\d+[ :]|^\s*by 0x/ }, // gdb, lldb, sanitizers, Valgrind, PHP, Dart
  { shape: /^\s+§(?: \+0x[\da-f]+.*)?$/, file: /(?<!\.exs)$/ }, // Go
  { shape: /^\s+(?:async |new )?\S+ \(§\)$/ }, // TAP
  { shape: /^\s*[^\s@]*@§$/ }, // Firefox, Safari
  { shape: /^\s+(?:\(\w+(?: [\w.-]+)?\) )?§: (?:\(test\)|\S.*\/\d+)$/, file: /\.(?:exs?|erl)$/ }, // Elixir
  { shape: / called at §$|\(at §\)$/ }, // Perl, Unity
  { shape: /^\s*§ {2,}[\w.<> ]+$/ }, // Dart's test runner
];

/** Frames of the runtime that name no file. */
export const FRAME_WITHOUT_FILE =
  /^\s+(?:at |在 )(?:async |new )?(?:node:|<anonymous>|\[eval\]|[^\s(]+(?: \[as \w+\])?(?:\(| \((?:<anonymous>|node:|native|index \d)))|^\s*(?:#\d+|\d+:) +0x|^\s+File "<frozen |^\s*(?:at|by) 0x|^\S*@\[native code\]/;

/** A JVM frame gives a file's folder as the package of its class. */
export const JVM_CALL = /(?:^|[\s/])((?:[\w$]+\.)*)[\w$]+\.[^\s.(]+(?: [^.(]*)?\((?:[^\s()]*\/)?$/;
export const JVM_FILE = /\.(?:java|kts?|scala|groovy)$/;

/** `go test` names a file alone, and its package at the end of the package's report. */
export const GO_PACKAGE_RESULT = /^(?:FAIL|ok)\s+(\S+)\s+[\d(]/;

/** Go's own test runner says this from a file that it names alone, as it does the project's. */
export const GO_RUNNER_MESSAGE = /^\s+testing\.go:\d+: race detected /;

/** Rails prints a gem's name and version, and then a path within the gem. */
export const GEM_VERSION = /\(\d+\.[\w.]+\) $/;

/** Where the relative paths below this line start. */
export const WORKING_FOLDER =
  /^(?:g?make(?:\[\d+\])?: Entering directory [`'‘]|ninja: Entering directory `|rootdir: | ?(?:RUN|DEV) +v[\d.]+ |> \S+@[\d.]+ \S+ (?=\/))([^'’,]+)/;

/** Steps, in order, that take a path from any system, browser or bundler to one with `/` and no scheme but http. */
export const PATH_REWRITES: [RegExp, string][] = [
  [/\\+\/?/g, '/'],
  [/^.*!(?=\.\/)|^(?:blob:|(?:about|rsc):\/\/React\/\w+\/)/, ''], // webpack's loaders, React's server components
  [/^(?:https?:\/\/[^/]+)?\/@fs\/|^file:\/*|^~\//, '/'],
  [/^\/?(?:[a-z]:|mnt\/[a-z](?=\/))\//i, '/'],
  [/^(?:webpack(?:-internal)?|turbopack|ng|app):\/\/[^/]*\/(?:\([\w-]+\)\/|\[project\]\/)?/, ''],
  [/^.*(?:\.{3}|…)[^/]*\/(?<!\]\/)|^\[project\]\//, ''], // cut short to fit
  [/^package:\w+\//, '$&lib/'],
  [/^(?!node:|dart:|bun:|ext:)[\w.-]{2,}:(?=[\w-]+\.\w+$)/, ''], // a logger's name
];

/** Code that is not the user's, however much its path ends like one of their files. */
export const LIBRARY_PATH = anyOf(
  [
    /(?:^|\/)(?:node_modules|bower_components|site-packages|dist-packages|vendor|gems|_deps|\.vite|\.yarn)\//,
    /\/(?:\.cargo|cargo\/registry|\.rustup|rustc|\.pub-cache|\.m2|\.gradle|\.nuget|PackageCache|\.conan2?)\//,
    /\/lib(?:64)?\/(?:python|pypy)[\d.]*\/|\/(?:python[\d.-]*|(?:ana|mini)conda\d?|envs\/[^/]+)\/lib\//,
    /\/lib\/(?:ruby|perl5)\/|\/perl5?\/(?:lib|\d)|^\/var\/(?:runtime|lang)\//,
    /^\/usr\/(?:local\/)?(?:lib|lib64|libexec|include|share\/(?:perl|php)\d*|go)\/|\/include\/c\+\+\/|\/VC\/Tools\//,
    /\/pkg\/mod\/|@v\d[^/]*\/|\/(?:libexec|x64|goroot|go[\d.-]+|Files\/Go)\/src\/(?=.*\.go$)/,
    /\/go\/src\/(?:runtime|testing|net|os|io|fmt|log|sync|time|reflect|strings|encoding|database|context|internal)\//,
    /(?:^|\/)(?:sysdeps|csu|nptl|libsanitizer|compiler-rt|glibc[^/]*)\/|^library\/(?:std|core|alloc)\/|^\/_\/src\/libraries\//,
    /^(?:node|dart|bun|ext|deno|jsr|npm|internal|[a-z]+-extension|resource):|^internal\/.*\.js$/,
    /^(?:javax?|jdk|sun|kotlinx?|scala|androidx?|dalvik|com\/android|org\/(?:junit|springframework|apache|gradle))\/.*\.(?:java|kt|scala)$/,
    /^package:(?:flutter|flutter_test|test_api|matcher|stack_trace)\//,
    /^https?:\/\/(?:unpkg\.com|cdn\.jsdelivr\.net|cdnjs\.[\w.]+|esm\.sh|deno\.land|jsr\.io)\//,
  ],
  'i',
);

export const ERROR_WORDS =
  /error|exception|fail|panic|fatal|assert|traceback|segmentation|abort|undefined|错误|异常|失败|[✖✕×●]/i;

/** An assertion's values, and the lines of its diff. */
export const ASSERTION_VALUES =
  /expect|actual|received|\b(?:got|want|left|right|but was)\b|[!=]==?\s|^\s*(?:[-+](?![-+])|E )|预期|实际/i;

/** An error's own message, as opposed to a line that has the word in it. */
export const RAISED =
  /(?:Error|Exception)(?::|$| \[)|\b(?:error|panic|fatal)(?:\[\w+\]| \w+\d)?:|ERROR|FATAL|FAIL|panicked|^E {2}|错误[:：]|异常[:：]/;

/** Lines that tools print whatever went wrong. */
export const BANNER = anyOf([
  /^Node\.js v[\d.]+$|^<asynchronous suspension>$|^\s*\.\.\. \d+ lines matching cause stack trace/,
  /^ *(?:Compiling|Checking) \S+ v\d|^ *Finished .* target\(s\) in |^note: .*RUST_BACKTRACE|^For more information about th/,
  /^\[INFO\](?: (?:-{3}|Scanning for|Building |Compiling |Recompiling |Copying |skip non|Total time|Finished at).*)?$/,
  /^\[ERROR\](?: (?:Please refer|To see the full|Re-run Maven|For more information|\[Help|-> \[Help).*)?$|build is platform dependent!$/,
  /^\[Thread debugging using|^Using host libthread_db|^Copyright \(C\) .* Julian Seward|^Using Valgrind-|^For lists of detected/,
]);

/** Lines that head an indented appendix which no diagnosis needs: a sanitizer's memory dump, webpack's search. */
export const APPENDIX = /^Shadow byte|^=>0x[\da-f]+: |^resolve '.*' in '/;

/** Where in memory a frame's code lay. */
export const FRAME_ADDRESS =
  /(?<=#\d{1,5} {1,2})0x[\da-f]+ in |(?<=(?:at|by) )0x[\dA-F]+: |(?<=\d: ) *0x[\da-f]+ - | \+0x[\da-f]+$/;

export const CHATTER = /\b(?:INFO|DEBUG|TRACE|PASS|PASSED)\b|^\s*(?:[✓✔√]|ok )/;

const WARNING =
  /\[?(?:PHP )?(?:[Ww]arn(?:ing)?|WARN(?:ING)?(?!: DATA RACE)|[Nn]ote|Notice|help|Deprecated|remark|\w{1,40}Warning)\b/;

/** The shape of a place that is an aside to the error, and so not its origin. */
export const ASIDE = anyOf([
  new RegExp(`(?:^|§ ?[:-]?)\\s*${WARNING.source}|^w: |^\\s*info [•-] |^::warning |-- [^§]*Warning: §`),
  /§:? (?:[CRW]\d{3,4}\b|⚠)|^\s*In file included from|^ +from §[,:]$/,
  /^(?:Use of uninitialized value|Argument .* isn't numeric|Wide character in) /, // Perl
  /\b(?:INFO|DEBUG|TRACE)\b(?:(?!\bat |File ).)*§|§[\]: -]+(?:INFO|DEBUG)\b|^g?make(?:\[\d+\])?: /,
]);

/** A line that makes asides of the places just below it. */
export const ASIDE_HEADING = anyOf([
  new RegExp(`^\\s*(?:▲ |\\(node:\\d+\\) (?:\\[\\w+\\] )?)?${WARNING.source}(?!.*:\\d)`),
  /^\s*console\.(?:log|info|debug|warn|error)$|^The relevant error-causing widget/,
]);

/** The shape of a place that led up to the error: a test's first line, a template's use, a logger's caller. */
export const LEAD_UP = anyOf([
  /^\s*(?:test at|location:|rspec) |§ › |^Breakpoint \d+ at /,
  /§: +required (?:from|by)|called in §|§ and defined in|(?:defined|running) at §/,
  /^\s*caller: |caller=§|^(?:ERROR|WARN)?\W*\[§\]|\b(?:ERROR|FATAL|CRITICAL)\b[ :|-]+§[ :|-]|§[\] -]+(?:ERROR|CRITICAL)\b/,
]);

/** What follows this line caused what came before it. Where the cause is printed first, no rule is needed. */
export const CAUSE_FOLLOWS = anyOf([
  /\bCaused by: /,
  /^[\s#-]*(?:\[cause\]|[Cc]aused [Bb]y|[Rr]oot [Cc]ause$|[Cc]ause:|\[?[Pp]revious(?: exception[\]:]|:)|original(?:Error)?:|\[errors\])/,
  /----- Inner Stack Trace/, // xUnit
  /^panic\(/, // Go, below the frames of the code that recovered
  /^\s*\+-\+-+ 1 -/, // the first member of a Python exception group
]);

/** Errors met while cleaning up after the one that matters. */
export const SUPPRESSED = /^\s*Suppressed: /;

/** Ruby prints a cause straight after the error's last frame, under a heading of the same form. */
export const RUBY_HEADING = /^(?!from )\S.{0,300}:\d+:in [`'][^']*':(?: |$)/;

/** The heading of an error or of a failed test, as opposed to a frame or a line of code. */
export const NEW_ERROR = anyOf([
  /^(?:Uncaught |Exception in thread |Unhandled |\[ERROR\] )/,
  /^ {0,4}(?:[\w$]+\.){0,12}\w{0,60}(?:Error|Exception)(?::|$| \[)/,
  /^\s*(?:[●✖] |FAIL |\d+\) |not ok )/,
]);

/** Lines that end one stack, or start another, where the innermost frame is printed last. */
export const STACK_BREAK =
  /most recent call|^(?:_{3,}|={3,}|-{3,}) \S|^_ [^_]|During handling of|The above exception|^\s*\+[-+]{4}|^(?:PHP )?(?:Fatal error|Warning)/;
