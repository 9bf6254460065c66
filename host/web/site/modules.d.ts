// What build.js puts in.

declare var WORKER_SOURCE: string;

declare module "cabinet:engine" {
  interface Module {
    HEAPU8: Uint8Array<ArrayBuffer>;
    _cabinet_call(call: number): number;
    _free(address: number): void;
    stringToNewUTF8(text: string): number;
    UTF8ToString(address: number): string;
  }
  type Instantiate = (imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => void;
  export default function start(options: { instantiateWasm: Instantiate }): Promise<Module>;
}
