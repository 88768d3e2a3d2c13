import js from '@eslint/js'

const names = ['Buffer', 'URL', 'addEventListener', 'devicePixelRatio', 'document', 'getComputedStyle', 'process']

export default [js.configs.recommended, { languageOptions: { globals: Object.fromEntries(names.map(name => [name, 'readonly'])) } }]
