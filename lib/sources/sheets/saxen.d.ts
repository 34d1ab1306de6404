/** The part of saxen that we use. It ships no types. */
declare module 'saxen' {
  export class Parser {
    on(event: 'openTag', handle: (name: string, attributes: () => Record<string, string>) => void): this;
    on(event: 'closeTag' | 'text', handle: (text: string) => void): this;
    write(xml: string): this;
    end(): void;
  }
}
