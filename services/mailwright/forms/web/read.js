// Finds the form in a frame and describes it. It changes nothing and fires no event but scrolling.
(patterns) => {
  const says = (name, text) => new RegExp(patterns[name], "iu").test(text);
  const tidy = (text, most = 300) => (text || "").replace(/[\u200b-\u200f\u202a-\u202e\u2066-\u2069]/g, "")
    .replace(/\s+/g, " ").trim().slice(0, most).toWellFormed();
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const byIds = (ids) => (ids || "").split(/\s+/).map((id) => document.getElementById(id)).filter(Boolean);
  const isShown = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

  // Whether a person could see it: not tiny, faint, clipped, off the page, or under something else.
  const isSeen = (element) => {
    if (!isShown(element)) return false;
    let opacity = 1;
    for (let node = element; node; node = node.parentElement) {
      const style = getComputedStyle(node);
      opacity *= style.opacity;
      if (/hidden|clip/.test(style.overflow) && Math.min(node.offsetWidth, node.offsetHeight) < 5 && node !== document.body
        && node !== document.documentElement) return false;
    }
    element.scrollIntoView({ block: "center", behavior: "instant" });
    const box = element.getBoundingClientRect();
    const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
    if (opacity < 0.2 || box.width < 10 || box.height < 10 || x < 0 || x > innerWidth) return false;
    // On a right-to-left page, what lies far to the left can be scrolled to, though nobody would.
    if (Math.abs(scrollX) > innerWidth) return false;
    const stack = document.elementsFromPoint(x, y);
    const place = stack.findIndex((one) => element.contains(one));
    // A cookie banner covers fields without hiding them, and so does a field's own floating label.
    const floats = (node) => node && (getComputedStyle(node).position === "fixed" || floats(node.parentElement));
    const isOwnLabel = (node) => node.closest("label")?.control === element;
    return place >= 0 && stack.slice(0, place).every((one) => floats(one) || isOwnLabel(one));
  };
  // Sites hide these three behind a label that they can style.
  const isOffered = (control) => isSeen(control)
    || (["checkbox", "radio", "file"].includes(control.type) && [...control.labels].some(isSeen));

  const ownText = (node) => [...node.childNodes].map((child) => child.nodeType === Node.TEXT_NODE ? child.data
    : child.matches?.("select, textarea, script, style, [role=alert], [class*=error i]") ? "" : ownText(child)).join(" ");
  const textBefore = (control) => {
    for (let node = control, depth = 0; node && depth < 2; node = node.parentElement, depth++) {
      const before = node.previousElementSibling;
      if (before) return before.matches("input, select, textarea, :has(input, select, textarea)") ? "" : ownText(before);
    }
    return "";
  };
  const labelOf = (control) => [
    [...control.labels].slice(0, 1).map(ownText).join(" "),
    byIds(control.getAttribute("aria-labelledby")).map(ownText).join(" "),
    control.getAttribute("aria-label"), control.placeholder, control.title, textBefore(control), control.name,
  ].map((text) => tidy(text)).find(Boolean) || "";
  const sectionOf = (control) => {
    const group = control.closest("fieldset, [role=radiogroup], [role=group]");
    return tidy(group && (group.querySelector("legend")?.innerText || group.getAttribute("aria-label")
      || byIds(group.getAttribute("aria-labelledby")).map(ownText).join(" ")));
  };
  const choicesOf = (select) => [...select.options].filter((option) => option.value && !option.disabled && !option.hidden);

  const describe = (group) => {
    const [first] = group;
    const control = first.localName === "input" ? first.type : first.localName;
    const label = control === "radio" ? sectionOf(first) || tidy(first.name) : labelOf(first);
    const choices = control === "radio" ? group : control === "select" ? choicesOf(first) : [];
    const options = choices.map((one) => control === "radio" ? labelOf(one) : tidy(one.label));
    const held = options.length ? options.filter((_, place) => choices[place].checked || choices[place].selected).join(", ")
      : control === "checkbox" ? (first.checked ? patterns.ticked : "")
      : control === "file" ? first.files[0]?.name || "" : first.value.toWellFormed();
    const field = {
      name: tidy(first.name || first.id), control, options,
      label: tidy(label.replaceAll("*", "")).replace(/ ?:$/, ""),
      section: control === "radio" ? "" : sectionOf(first),
      placeholder: tidy(first.placeholder),
      autocomplete: tidy(first.getAttribute("autocomplete")),
      required: group.some((one) => one.required || one.ariaRequired === "true") || label.includes("*"),
      longest: first.maxLength > 0 ? first.maxLength : null,
    };
    return { field, held, control: first, choices };
  };

  const captionOf = (button) => tidy(button.innerText || button.value || button.ariaLabel || button.alt, 80);
  const aside = "header, nav, footer, aside, [role=search], [role=navigation], [role=contentinfo]";
  const isButton = (one) => one.matches("button, [role=button], input:is([type=submit], [type=button], [type=image])");
  const parts = all(document, "input:not([type=reset]), select, textarea, button:not([type=reset]), [role=button]");

  const examine = (form) => {
    const own = parts.filter((one) => (one.form || one.closest("form")) === form);
    const controls = own.filter((one) => !isButton(one) && !one.closest(aside) && one.type !== "search");
    const open = controls.filter((one) => one.type !== "hidden" && !one.matches(":disabled") && !one.readOnly);
    const offered = open.filter((one) => isOffered(one) && !says("search", labelOf(one)));
    const groups = Map.groupBy(offered, (one) => one.type === "radio" && one.name ? one.name : one);
    // A button that is disabled may be waiting for the fields to be filled.
    const buttons = own.filter((one) => isButton(one) && isShown(one) && !says("other", captionOf(one))
      && (form || !one.closest(aside)));
    const button = buttons.findLast((one) => says("onward", captionOf(one)))
      || (form && offered.length ? buttons.findLast((one) => one.type === "submit") : undefined);
    const unseen = controls.filter((one) => !offered.includes(one) && (open.includes(one) || one.type === "hidden"));
    return { form, button, open, unseen, controls, slots: [...groups.values()].map(describe) };
  };
  const weight = (found) => found.slots.length + (found.button ? 0.5 : 0);
  const forms = all(document, "form").filter((form) => !form.closest(aside));
  const best = [...forms, null].map(examine).reduce((most, found) => weight(found) > weight(most) ? found : most);
  scrollTo({ left: 0, top: 0, behavior: "instant" });

  // A field named "action" or "method" hides the form's property of that name, so these are read as attributes.
  const sent = (name) => best.button?.getAttribute(`form${name}`) ?? best.form?.getAttribute(name) ?? "";
  const action = URL.parse(sent("action"), document.baseURI);
  const checks = best.form && best.button?.type === "submit" && !best.form.hasAttribute("novalidate") && !best.button.formNoValidate;
  const errors = [
    ...all(document, ":is([class*=error i], [class*=invalid i], [class*=danger i], [class*=fehler i]):not(label, button, :has(input, select, textarea))"),
    ...all(document, "[aria-invalid=true]").flatMap((one) => byIds(one.getAttribute("aria-errormessage"))),
  ];
  const heading = all(document, "h1").find(isShown);
  return {
    slots: best.slots,
    button: best.button,
    seen: {
      url: location.href,
      title: tidy(heading?.innerText || document.title, 200),
      language: tidy(document.documentElement.lang).slice(0, 2).toLowerCase(),
      fields: best.slots.map((slot) => slot.field),
      held: best.slots.map((slot) => slot.held),
      unseen: best.unseen.filter((one) => one.type !== "hidden" || !one.value).map((one) => ({
        name: tidy(one.name), control: one.type, label: one.labels ? labelOf(one) : tidy(one.name),
        autocomplete: tidy(one.getAttribute("autocomplete")),
      })),
      button: best.button ? captionOf(best.button) || "→" : "",
      method: sent("method").toLowerCase() || "get",
      action: action?.protocol.startsWith("http") ? action.href : document.baseURI,
      wording: tidy([(best.form || document.body)?.innerText, ...best.controls.filter((one) => one.readOnly && isShown(one))
        .map((one) => one.value)].join(" "), 100000),
      lines: (document.body?.innerText || "").split("\n").map((line) => tidy(line)).filter(Boolean).slice(0, 2000),
      errors: errors.filter(isShown).map((one) => tidy(one.innerText)).filter(Boolean),
      invalid: checks ? best.open.filter((one) => !one.validity.valid && (isShown(one) || !says("next", captionOf(best.button))))
        .map((one) => `${labelOf(one)}: ${one.validationMessage}`) : [],
      captcha: !!document.querySelector(
        ":is([class*=captcha i], [id*=captcha i], [name*=captcha i], [src*=captcha i], .cf-turnstile, altcha-widget)"),
    },
  };
}
