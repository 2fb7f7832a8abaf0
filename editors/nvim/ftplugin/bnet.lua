-- With a single `#`, `gc` would take a `#@` line for a comment and break it.
vim.bo.commentstring = '## %s'
vim.bo.comments = 'b:#'
-- A rule is one line, so 'textwidth' must not break it.
vim.opt_local.formatoptions:remove('t')
-- Otherwise the first completion is inserted as the menu opens, and typing `A=1` gives `A=01`.
vim.bo.completeopt = table.concat({ 'menuone', 'noselect', unpack(vim.opt_global.completeopt:get()) }, ',')
vim.b.undo_ftplugin = 'setlocal commentstring< comments< formatoptions< completeopt<'
