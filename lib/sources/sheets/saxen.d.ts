/** The part of saxen that we use. It ships no types. */
declare module 'saxen' {
  type Decode = (text: string) => string;
  export class Parser {
    on(
      event: 'openTag',
      handle: (name: string, attributes: () => Record<string, string>, decode: Decode) => void,
    ): this;
    on(event: 'closeTag' | 'text', handle: (text: string) => void): this;
    write(xml: string): this;
    end(): void;
  }
}
