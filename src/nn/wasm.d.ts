/** The bundler inlines these files, in base64. */
declare module "*.wasm" {
  const encoded: string;
  export default encoded;
}
