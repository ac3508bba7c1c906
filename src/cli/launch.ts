import { bundledCommand } from './bundled-command'

bundledCommand(new URL('.', import.meta.url)).run()
