// Opens the command's pages in headless Chromium. MOBWIRE is the command, and CHROMIUM the browser.

import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, test } from 'node:test'
import { URL, fileURLToPath, pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'

const folder = mkdtempSync(join(tmpdir(), 'mobwire-page-'))
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM })
after(async () => {
  await browser.close()
  rmSync(folder, { recursive: true })
})

/** Also fails the test if the page throws, or asks for anything but itself. */
async function open (context, flags, input) {
  const file = join(folder, 'report.html')
  const run = spawnSync(process.env.MOBWIRE, ['inspect', '--html', file, ...flags], { input })
  assert.ok(run.status === 0 || run.status === 1, String(run.error ?? run.stderr))
  const [page, url, faults] = [await browser.newPage(), pathToFileURL(file).href, []]
  page.on('request', request => request.url() === url || faults.push(request.url()))
  page.on('pageerror', error => faults.push(error))
  page.on('console', message => faults.push(message.text()))
  context.after(() => assert.deepEqual(faults, []))
  await page.goto(url)
  return page
}

const doc = name => fileURLToPath(new URL(`../../../docs/${name}`, import.meta.url))
const BETA = ['--direction', 'clientbound', '--protocol', '14']

test('the keyboard leads from a finding to its packet, its bytes and its entity', async context => {
  const page = await open(context, [doc('zombie.pcap')])
  const press = async (...keys) => { for (const key of keys) await page.keyboard.press(key) }
  assert.match(await page.innerText('#findings'), /jumps[^]*health is float/)
  await press(...Array(6).fill('Tab'), 'Enter')
  assert.match(await page.innerText('[aria-selected=true]'), /set_entity_data entity_id=7 .*type=int/)
  assert.match(await page.innerText('#fields'), /entity_data\.entity_id\s+07/)
  assert.equal(await page.inputValue('#entity'), '7 minecraft:zombie')
  assert.match(await page.innerText('#plots'), /health: 14 \(14 to 20\)/)

  await press('/')
  await page.keyboard.type('ADD_ENTITY (pig)')
  assert.match(await page.innerText('#matches'), /^1 of /)
  await press('Tab', 'ArrowDown', 'Tab', 'Enter')
  assert.equal(await page.inputValue('#entity'), '8 minecraft:pig')

  const picture = () => page.evaluate(() => document.getElementById('map').toDataURL())
  const atSpawn = await picture()
  await press('Tab', 'Tab', 'Tab', 'End')
  assert.notEqual(await picture(), atSpawn)
})

test('an error that is in no packet leads to its bytes', async context => {
  const page = await open(context, [doc('moa.pcap')])
  assert.match(await page.innerText('#findings'), /unknown clientbound packet id 63[^]*slot 31/)
  assert.match(await page.innerText('#fields'), /id\s+3f\s+1\s+59 99 9a/)
})

test('text from the wire stays text', async context => {
  const text = '</script><!--<script><img id=x src=y>{script}'
  const chat = Buffer.concat([Buffer.from([3, 0, text.length]), Buffer.from(text, 'utf16le').swap16()])
  const page = await open(context, BETA, chat)
  assert.ok((await page.innerText('#rows')).includes(text))
  assert.equal(await page.locator('img').count(), 0)
})

test('a long input has only the rows in view, and says what is left out', async context => {
  const moves = Buffer.alloc(8 * 200_005, Buffer.from([0x1f, 0, 0, 0, 7, 1, 0, 0]))
  const page = await open(context, BETA, Buffer.concat([moves, Buffer.from([0x3f])]))
  assert.match(await page.innerText('#omitted'), /the last 5 packets/)
  assert.match(await page.innerText('#line'), /1600040/)
  await page.press('#packets', 'ArrowUp')
  assert.match(await page.innerText('[aria-selected=true]'), /1599992 S→C entity_move/)
  assert.ok(await page.locator('[role=option]').count() < 20)
})
