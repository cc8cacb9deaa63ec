/** The part of undici that Node builds its own fetch from. */
declare module 'undici/index-fetch.js' {
  export * from 'undici';
}
