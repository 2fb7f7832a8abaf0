//! Keeps the text of users' files from becoming a link in a notification.
//!
//! VS Code makes a link of `[text](command:...)` in every message, error and progress report,
//! whatever backticks surround it, and a click on that link runs the command.

use serde_json::Value;

/// None of our own messages holds a link, so all are broken.
pub fn break_links(text: &str) -> String {
    text.replace("](", "] (")
}

/// Breaks the links in those parameters of a message that the client shows in a notification.
pub fn break_links_in_params(method: &str, params: &mut Value) {
    let shown: &[&str] = match method {
        "window/showMessage" | "window/showMessageRequest" => &["/message"],
        "$/progress" => &["/value/title", "/value/message"],
        "bnet/pick" | "bnet/show" => &["/title"],
        "bnet/status" => &["/text"],
        _ => &[],
    };
    for pointer in shown {
        if let Some(Value::String(text)) = params.pointer_mut(pointer) {
            *text = break_links(text);
        }
    }
}
