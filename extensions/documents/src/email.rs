//! An email: its own text, and the files that it carries.

use mail_parser::{Message, MessageParser, MimeHeaders};

use crate::Error;

pub(crate) const MAX_ATTACHMENTS: usize = 100;

pub struct Attachment {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The attachments of an email, with those of any email that it forwards.
pub fn attachments(bytes: &[u8]) -> Result<Vec<Attachment>, Error> {
    let email = parse(bytes)?;
    let (mut emails, mut found) = (vec![&email], Vec::new());
    while let Some(email) = emails.pop() {
        for part in email.attachments() {
            match part.message() {
                Some(forwarded) => emails.push(forwarded),
                None if found.len() == MAX_ATTACHMENTS => return Err(Error::TooManyAttachments),
                None => found.push(Attachment {
                    name: part.attachment_name().unwrap_or_default().to_owned(),
                    bytes: part.contents().to_vec(),
                }),
            }
        }
    }
    Ok(found)
}

/// Without the subject, which names what is attached and would pass for its title.
pub(crate) fn body(bytes: &[u8]) -> Result<String, Error> {
    Ok(parse(bytes)?.body_text(0).unwrap_or_default().into_owned())
}

fn parse(bytes: &[u8]) -> Result<Message<'_>, Error> {
    MessageParser::default().parse(bytes).ok_or(Error::Damaged)
}
