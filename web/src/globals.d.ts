/** `build.js` fills this in from the repository's rules. */
declare const EXAMPLES: { group: string; name: string; files: Record<string, string> }[];

declare module "*.css";
