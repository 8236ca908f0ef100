"""Any IMAP mailbox (RFC 3501), with SMTP for sending."""
