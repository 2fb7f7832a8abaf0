-- With a single `#`, `gc` would take a `#@` line for a comment and break it.
vim.bo.commentstring = '## %s'
vim.bo.comments = 'b:#'
vim.b.undo_ftplugin = 'setlocal commentstring< comments<'
