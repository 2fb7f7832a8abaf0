--- Holds the Vim syntax files and the tree-sitter grammar to the marks in grammar/examples.
package.path = vim.fs.dirname(arg[0]) .. '/?.lua;' .. package.path
local t = require('harness')
local grammar = t.root .. '/grammar'

---@type table<string, string>
local ROLES = {
  bnetNode = 'n',
  bnetTarget = 'n',
  bnetFunction = 'f',
  bnetOperator = 'o',
  bnetNumber = 'd',
  bnetCount = 'd',
  bnetLabel = 'l',
  bnetKey = 'l',
  bnetString = 's',
  bnetValue = 's',
  bnetComment = 'c',
  sifNode = 'n',
  sifGate = 'f',
  sifRelation = 'o',
  sifComment = 'c',
  Keyword = 'k',
  variable = 'n',
  keyword = 'k',
  operator = 'o',
  ['function'] = 'f',
  constant = 'd',
  string = 's',
  label = 'l',
  comment = 'c',
}

--- Fills a new buffer with the examples, and compares each character's role with its mark.
---@param language string
---@param prepare fun()
---@param role_at fun(row: integer, column: integer): string?
local function compare(language, prepare, role_at)
  local file = vim.fn.readfile(('%s/examples/%s.txt'):format(grammar, language))
  vim.cmd.enew({ bang = true })
  for row = 1, #file / 2 do
    vim.fn.setline(row, file[2 * row - 1])
  end
  prepare()
  for row = 1, #file / 2 do
    local text, expected = file[2 * row - 1], file[2 * row]
    local marks = text:gsub('()(.)', function(column, character)
      local role = role_at(row, column)
      -- A header is one token, commas and all.
      return (character:match('%s') or (character == ',' and role == 'k')) and ' ' or role or ' '
    end)
    t.equal({ text, (marks:gsub(' +$', '')) }, { text, expected })
  end
end

for _, language in ipairs({ 'bnet', 'sif' }) do
  t.test('the Vim syntax of ' .. language .. ' follows the examples', function()
    compare(language, function()
      vim.bo.syntax = language
    end, function(row, column)
      local group = vim.fn.synIDattr(vim.fn.synID(row, column, 1), 'name')
      return ROLES[group] or ROLES[vim.api.nvim_get_hl(0, { name = group ~= '' and group or 'Normal' }).link]
    end)
  end)
end

t.test('the tree-sitter grammar builds', function()
  local library = vim.fn.tempname() .. '.so'
  for _, command in ipairs({ { 'tree-sitter', 'generate' }, { 'tree-sitter', 'build', '-o', library } }) do
    local run = vim.system(command, { cwd = grammar .. '/tree-sitter' }):wait()
    assert(run.code == 0, run.stderr)
  end
  assert(vim.treesitter.language.add('bnet', { path = library }))
  local highlights = vim.fn.readfile(grammar .. '/tree-sitter/queries/highlights.scm')
  vim.treesitter.query.set('bnet', 'highlights', table.concat(highlights, '\n'))
end)

t.test('the tree-sitter highlights follow the examples', function()
  compare('bnet', function()
    vim.treesitter.start(0, 'bnet')
    assert(not assert(vim.treesitter.get_parser(0, 'bnet')):parse()[1]:root():has_error())
  end, function(row, column)
    local captures = vim.treesitter.get_captures_at_pos(0, row - 1, column - 1)
    return captures[1] and ROLES[captures[#captures].capture:match('%a+')]
  end)
end)

t.test('tree-sitter parses every example model, and binds ! before & before |', function()
  ---@param text string
  ---@return TSNode
  local function parse(text)
    return vim.treesitter.get_string_parser(text, 'bnet'):parse()[1]:root()
  end
  local models = vim.fn.glob(t.root .. '/examples/**/*.bnet', true, true)
  assert(#models >= 3)
  for _, model in ipairs(models) do
    assert(not parse(table.concat(vim.fn.readfile(model), '\r\n')):has_error(), model)
  end
  t.equal(parse('A, B | !C & D'):sexpr(), '(model (rule target: (name) body: (or (name) (and (not (name)) (name)))))')
end)

t.finish()
