/** The cache that holds the page and its files. The service worker fills it, and signing out deletes it. */
export const PAGE_CACHE = "duebook-page";
