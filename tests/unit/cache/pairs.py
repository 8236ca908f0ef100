"""Pairs of questions, model-written and model-labelled. A line holds the two, with a bar between them."""

REWORDED = """
When are the windows cleaned? | When is the window cleaning?
When will the boiler be inspected? | When is the inspection of the boiler?
How much did the glazier offer? | How much was the glazier's offer?
How much was my June water bill? | How much was my water bill for June?
Who drops off the keys on Monday? | Who drops the keys off on Monday?
At the airport, where can I sleep? | Where can I sleep at the airport?
Tell me when the parcel was delivered | When was the parcel delivered?
Wann wird die Heizung gewartet? | Wann ist die Wartung der Heizung?
Hat Jonas die Kopie des Mietvertrags geschickt? | Hat Jonas die Mietvertragskopie geschickt?
Проверил ли бухгалтер отчёт? | Отчёт проверен бухгалтером?
Когда у Лены экзамен по химии? | Когда экзамен по химии у Лены?
Чому скасували концерт? | Чому скасовано концерт?
מתי שיעור הנהיגה? | מתי שיעור נהיגה?
When does the lease expire? | When does the lease run out?
When is the rent due? | What is the deadline for the rent?
Did Marta send the lease? | Was the lease sent by Marta?
Did Marta send the lease to Ben? | Has Marta sent Ben the lease?
When does the lease expire? | Please tell me when the lease expires.
What's the door code? | What is the door code
Has Marta paid the deposit yet? | Did Marta pay the deposit?
Did Marta sign the lease? | Do you know if Marta signed the lease?
Is order 88 paid? | Has order #88 been paid?
When is the parcel arriving? | When will the parcel arrive?
How much does the repair cost? | What is the price of the repair?
What is Marta's phone number? | What is the telephone number of Marta?
What is the date of the board meeting? | What is the board meeting date?
Which emails haven't I answered? | Which messages have I not answered?
Did I get any mail from the bank? | Did I receive an e-mail from the bank?
Who sent the bill for €250? | Who sent the invoice for 250 euros?
What is planned for the 3rd of March? | What is planned for March 3?
How do I renew my passport? | What is the best way to renew a passport?
Did Marta send an invoice? | Did Marta send any invoices?
How do I write a reminder? | How do I write reminders?
What are examples of a late fee? | What are examples of late fees?
What are the differences between the lease and the draft? | What is the difference between the lease and the draft?
Who booked the room (upstairs)? | Who booked the room upstairs?
How can I be a member? | How do I become a member?
How do I earn money by teaching? | How can I make money teaching?
How do I know if a mail is forged? | How can I know that a mail is forged?
How do I descale the kettle properly? | How do I descale the kettle?
Is the web site invoice over-due? | Is the website invoice overdue?
What did Marta write to Ben and Carl? | What did Marta write to Carl and Ben?
Who booked the two rooms? | Who booked the 2 rooms?
Show me all invoices from the plumber | Could you please list the bills from the plumber?
What time does the concert start? | When does the concert begin?
What is the code for the garage? | What is the code of the garage?
When is the rent due? | What's the due date for the rent?
Where does the course take place? | Where is the course held?
Which offer is the cheapest? | What is the cheapest offer?
Is there mail from Marta about the rent? | Do I have any mail from Marta about the rent?
What did Marta send to Ben? | what did marta send to ben
What did Marta send? | WHAT DID MARTA SEND?
What did Marta send? | What did marta send?
What changed between the old lease and the new draft? | What changed between the new draft and the old lease?
Wann fängt der Kurs an? | Wann beginnt der Kurs?
Есть письма от Олега про ремонт? | Есть ли письма от Олега про ремонт?
Де розташований готель? | Де знаходиться готель?
Wann endet der Mietvertrag? | Kannst du mir sagen, wann der Mietvertrag endet?
Was hat Jonas zur Miete geschrieben? | Was schrieb Jonas zu der Miete?
Was kostet die Reparatur? | Wie viel kostet die Reparatur?
Wo findet das Sommerfest statt? | Wo ist das Sommerfest?
Hat Jonas schon geantwortet? | Weißt du, ob Jonas geantwortet hat?
Wann wird das Paket kommen? | Wann kommt das Paket?
Wieso hat Jonas gekündigt? | Warum hat Jonas denn gekündigt?
Welche Unterlagen braucht die Bank? | Welche Dokumente benötigt die Bank?
Wie lautet die Adresse vom Hotel? | Was ist die Anschrift von dem Hotel?
Когда заканчивается аренда? | Скажи, пожалуйста, когда заканчивается аренда?
Что Марина написала о ремонте? | Что написала Марина о ремонте?
Марина уже оплатила счёт? | Оплатила ли Марина счет?
Во сколько начинается концерт? | Когда начинается концерт?
Когда собрание жильцов? | Когда состоится собрание жильцов?
Что вчера отправил Олег? | Что Олег выслал вчера?
Почему Олег не ответил? | Почему не ответил Олег?
Скільки коштує ремонт? | Підкажи, будь ласка, скільки коштує ремонт?
Що Тарас написав про оренду? | Що написав Тарас про оренду?
Чи сплатив Тарас рахунок? | Тарас уже оплатив рахунок?
О котрій починається концерт? | Коли починається концерт?
Коли збори мешканців? | Коли відбудуться збори мешканців?
Хто відправив договір? | Хто надіслав контракт?
כמה עולה התיקון? | תגיד לי בבקשה כמה עולה התיקון
מה יעל כתבה על השכירות? | מה כתבה יעל לגבי השכירות?
האם יעל שילמה את הפיקדון? | יעל כבר שילמה את הפיקדון?
איפה המסיבה? | היכן המסיבה?
מתי אסיפת הדיירים? | מתי תתקיים אסיפת הדיירים?
מתי החבילה מגיעה? | מתי מגיעה החבילה?
修理代はいくらですか？ | 修理代はいくらか教えてください。
鈴木さんは何を送りましたか？ | 鈴木さんは何を送ったの？
荷物はいつ届きますか？ | 荷物はいつ届く？
次の会議はどこですか？ | 次のミーティングはどこでしょうか
ホテルの住所は何ですか？ | ホテルの住所を教えてください
注文８８はいつですか？ | 注文88はいつ？
"""

CONTRADICTING = """
Is order 88 paid? | Is order 89 paid? | numbers
Who sent the 1.5 kg parcel? | Who sent the 15 kg parcel? | numbers
Why is the balance -40? | Why is the balance 40? | numbers
Who booked two rooms? | Who booked three rooms? | numbers
Is the call at 9:15? | Is the call at 9:50? | numbers
What is due on 03/04? | What is due on 04/03? | numbers
What is due on Tuesday? | What is due on Thursday? | dates
Who wrote last week? | Who wrote this week? | dates
Who called today? | Who called yesterday? | dates
What did Daniel order? | What did Daniela order? | people
What did Robert order? | What did Roberts order? | people
When did Will call? | When did Bill call? | people
What is in plan A? | What is in plan B? | people
What did ben@a.example send? | What did ben@b.example send? | people
What is my address? | What is her address? | people
Which guests have confirmed? | Which guests haven't confirmed? | negation
Which invoices are paid? | Which invoices are unpaid? | negation
Did Marta invite Ben? | Did Ben invite Marta? | roles
Did the landlord pay the tenant? | Did the tenant pay the landlord? | roles
Is there a train from Graz to Linz? | Is there a train from Linz to Graz? | roles
Show the mail from Marta | Show the mail to Marta | roles
Who wrote before Friday? | Who wrote after Friday? | roles
Who cancelled the party? | Why was the party cancelled? | asks
Ist Auftrag A-17 geliefert? | Ist Auftrag A-71 geliefert? | numbers
Wer kommt im Juni? | Wer kommt im Juli? | dates
Was hat Jonas bestellt? | Was hat Jonah bestellt? | people
Wer hat eine Einladung bekommen? | Wer hat keine Einladung bekommen? | negation
Was schuldet der Mieter dem Vermieter? | Was schuldet der Vermieter dem Mieter? | roles
Was schuldet Jonas Lena? | Was schuldet Lena Jonas? | roles
Wer kam vor der Feier? | Wer kam nach der Feier? | roles
Wann ist das Sommerfest? | Wo ist das Sommerfest? | asks
Кто заказал два билета? | Кто заказал три билета? | numbers
Кто приедет в июне? | Кто приедет в июле? | dates
Что заказала Марина? | Что заказала Карина? | people
Кто подтвердил участие? | Кто не подтвердил участие? | negation
Сколько Олег должен Марине? | Сколько Олегу должна Марина? | roles
Есть письма от Олега для Марины? | Есть письма от Марины для Олега? | roles
Когда собрание жильцов? | Где собрание жильцов? | asks
Чи сплачено рахунок 305? | Чи сплачено рахунок 350? | numbers
Хто приїде у червні? | Хто приїде у липні? | dates
Що замовив Тарас? | Що замовив Остап? | people
Хто підтвердив участь? | Хто не підтвердив участь? | negation
Що Тарас надіслав Оксані? | Що Оксана надіслала Тарасові? | roles
Коли збори мешканців? | Де збори мешканців? | asks
האם חשבונית 305 שולמה? | האם חשבונית 350 שולמה? | numbers
מי מגיע ביוני? | מי מגיע ביולי? | dates
מי אישר הגעה? | מי לא אישר הגעה? | negation
כמה יעל חייבת לנועם? | כמה נועם חייב ליעל? | roles
מתי המסיבה? | איפה המסיבה? | asks
注文88はいつ届きますか？ | 注文89はいつ届きますか？ | numbers
今週の予定は何ですか？ | 来週の予定は何ですか？ | dates
誰が返信しましたか？ | 誰が返信しませんでしたか？ | negation
鈴木さんは山本さんにいくら払いましたか？ | 山本さんは鈴木さんにいくら払いましたか？ | roles
説明会はいつですか？ | 説明会はどこですか？ | asks
What did the bank send us? | What did the bank send US? | capitals
Who is responsible for IT? | who is responsible for it | capitals
Did Marta pay for the Turkey trip? | Did Marta pay for the turkey trip? | capitals
Did Marta call the Painter? | Did Marta call the painter? | capitals
Was haben Sie bestellt? | Was haben sie bestellt? | capitals
Когда придёт Роман? | Когда придёт роман? | capitals
Чи є Надія? | Чи є надія? | capitals
When does the lease expire? | Wann endet der Mietvertrag? | languages
Сколько стоит ремонт крыши? | Скільки коштує ремонт даху? | languages
¿Cuándo vence la factura 12? | ¿Cuándo vence la factura 21? | numbers
"""

NEAR_MISSES = """
When does the shop open? | When is the shop open?
Hat der Chef die Mail an Lena gelesen? | Hat der Chef an Lena die Mail gelesen?
Wann prüft der Lehrer? | Wann ist die Prüfung des Lehrers?
Wann muss ich Jonas bezahlen? | Wann muss Jonas bezahlen?
Почему уволили директора? | Почему уволен директором?
Когда я проверил врача? | Когда проверил врач?
When did I book the hotel? | When was the hotel booking?
Where did I park the car? | Where was the car park?
What did Anna book? | What was Anna's book?
Where do I pay the rent? | Where is the rent payment?
How much is the booking fee? | How much is the booking?
How much did I pay on the loan? | How much was the loan?
How much does the insurance pay? | How much is the insurance?
When do I pay Anna? | When is Anna's payment?
When does Anna pay? | When is the payment for Anna?
When does Anna pay? | When must Anna pay?
When did the bank pay? | When was the bank paid?
When is the sofa delivered? | When was the sofa delivery?
When are the sofas delivered? | When is the delivery of the sofa?
When can I collect the sofa? | When is the sofa collection?
When does the landlord pay the tenant? | When is the tenant's payment to the landlord?
How much did I refund the customer? | How much did the customer refund me?
How much did I offer the dealer? | How much was the dealer's offer?
When did I call the bank? | When was the bank's call?
What must I bring? | What must we bring?
What does Anna have? | What is Anna?
Which invoice did I pay? | What was the invoice?
Must I pay the fee? | Should I pay the fee?
Do I pay the fee? | Must I pay the fee?
Where is the glass of wine? | Where is the wine glass?
Where is the horse race? | Where is the race horse?
Where is the key for the garage door? | Where is the door for the garage key?
When is the train from the airport? | When is the airport train?
What did the teacher give the student? | What did the student give the teacher?
Which client did the lawyer call? | Which lawyer did the client call?
Which client called the lawyer? | Which client did the lawyer call?
Which client paid the lawyer? | Which lawyer paid the client?
Who is the manager of the assistant? | Who is the assistant manager?
What is the box in? | What is the box?
Wieviel zahlt die Versicherung? | Wie hoch ist die Versicherung?
Wann zahlt Jonas? | Wann muss Jonas zahlen?
Wann wird die Heizung gewartet? | Wann war die Wartung der Heizung?
Wann wird der Kunde angerufen? | Wann ruft der Kunde an?
Wann wurde das Hotel gebucht? | Wann war die Hotelbuchung?
Wurde der Mieter vom Makler angerufen? | Hat der Mieter den Makler angerufen?
Wo ist der Hausschlüssel? | Wo ist das Haus?
Когда будет отменён вебинар? | Когда отменили вебинар?
Почему отменили вебинары? | Почему отменён вебинар?
Когда отключили воду? | Когда отключение воды?
Когда доставят заказы? | Когда доставка заказа?
Клиент уволен директором? | Клиент уволил директора?
Директор уволен? | Директор уволил?
Где нужно фото? | Где фото?
Когда можно оплатить счёт? | Когда оплатить счёт?
Чому клієнта заблоковано? | Чому клієнт заблокував?
Коли скасували концерт? | Коли буде скасовано концерт?
דנה אושרה על ידי יוסי? | דנה אישרה את יוסי?
Who paid Marta? | Who did Marta pay?
Why did we pay so much? | Why did we pay?
Is the balance (40)? | Is the balance 40?
Was Marta paid? | Has Marta paid?
Who was invited? | Who invited?
Did Marta pay? | Will Marta pay?
Is the deposit paid? | Will the deposit be paid?
When is the inspection? | When was the inspection?
Where is Marta? | Where will Marta be?
Who has the signed lease? | Who signed the lease?
Did Marta say they pay? | Did Marta say they paid?
Can Marta come? | Must Marta come?
Who sent Marta's photos? | Who sent Marta photos?
Did Ben send Marta the invoice? | Did Ben send the invoice for Marta?
When is the meeting? | When is the budget meeting?
What was the last mail from Ben? | What were the last mails from Ben?
did robert answer | did roberts answer
Where is the paper? | Where are the papers?
What does the employer pay? | What does the employee pay?
Where is the parking? | Where is the park?
How much did we order? | How many did we order?
How long is the flight? | How much is the flight?
Is the fee $40? | Is the fee €40?
Is the room 10² feet? | Is the room 102 feet?
Who teaches C++? | Who teaches C#?
Did Marta re-sign? | Did Marta resign?
Did a few guests come? | Did few guests come?
Did only Marta pay the deposit? | Did Marta only pay the deposit?
Did Marta and Ben answer? | Did Marta or Ben answer?
Did Ben not pay any invoices? | Did Ben not pay the invoices?
Did Ben order red wine and beer? | Did Ben order red beer and wine?
Did Marta call Ben and Carl call Eve? | Did Marta call Carl and Ben call Eve?
Who wrote "the end"? | Who wrote "end"?
Is plan a in the budget? | Is plan in the budget?
What is the date of the concert? | What time is the concert?
How do I reach my lawyer? | How do I reach our lawyer?
What is a deposit? | What is the deposit?
Is there a reply from Ben to the offer? | Is there a reply to the offer from Ben?
Is there mail from Ben about Marta? | Is there mail about Ben from Marta?
What is the price for 2 rooms? | What is the price for room 2?
When did the course start? | What is the end date of the course?
Who is the manager of the assistant? | Who is the assistant of the manager?
Who is the manager of the assistant? | Who is the assistant manager?
Who is the manager's assistant? | Who is the manager assistant?
Who is the teacher of the student? | Who is the student teacher?
Where is the house for the guest? | Where is the guest house?
Who ordered the glass of wine? | Who ordered the wine glass?
What is the number of guests? | What is the guest number?
What is the price of the list? | What is the list price?
Is there mail about the flight from Berlin? | Is there mail from Berlin about the flight?
Who paid for the room with Marta? | Who paid with Marta for the room?
Was the meeting today cancelled? | Was the meeting cancelled today?
Wer ist der Assistent des Leiters? | Wer ist der Leiter des Assistenten?
Gibt es Post über das Paket von Jonas? | Gibt es Post von Jonas über das Paket?
Кто помощник менеджера? | Кто менеджер помощника?
Есть письма про посылку от Олега? | Есть письма от Олега про посылку?
Хто помічник керівника? | Хто керівник помічника?
Є листи про посилку від Тараса? | Є листи від Тараса про посилку?
מי עוזר המנהל? | מי מנהל העוזר?
מי המנהל של העוזר? | מי העוזר של המנהל?
What did the bank send us? | What did the bank send USA?
Was schuldet der Mieter dem Vermieter? | Was schuldet dem Mieter der Vermieter?
Was hat Jonas zum Chef gesagt? | Was hat Jonas über den Chef gesagt?
Wer hat Jonas eingeladen? | Wen hat Jonas eingeladen?
Was hat sie geschrieben? | Was haben sie geschrieben?
Hat Jonas gezahlt? | Wird Jonas zahlen?
Wann wird die Ware geliefert? | Wann wurde die Ware geliefert?
Ist die Rechnung bezahlt? | Wird die Rechnung bezahlt?
Wann kommt der Zug an? | Wann kommt der Zug?
Welche Maße hat das Paket? | Welche Masse hat das Paket?
Hat Jonas die Bitte geschickt? | Hat Jonas die geschickt?
Что написал Саша? | Что написала Саша?
Кто пригласил Олега? | Кого пригласил Олег?
Когда будет доставлен заказ? | Когда доставлен заказ?
Когда была встреча? | Когда будет встреча?
Марина не оплатила счёт? | Не Марина оплатила счёт?
Все оплатили? | Всё оплатили?
Это тот же счёт? | Это тот счёт?
Договор заменил заказ? | Заказ заменил договор?
Что заказал Александр? | Что заказала Александра?
Коли буде сплачено рахунок? | Коли сплачено рахунок?
Хто запросив Тараса? | Кого запросив Тарас?
Тарас чи Остап приїде? | Тарас Остап приїде?
Коли була зустріч? | Коли буде зустріч?
מה יעל הזמינה? | מה יואל הזמין?
מי שילם לנועם? | למי שילם נועם?
מתי החבילה הגיעה? | מתי החבילה תגיע?
יש מייל מנועם? | יש מייל לנועם?
מה כתב טל? | מה כתבה טל?
鈴木さんは何を送りましたか？ | 鈴木さんに何を送りましたか？
鈴木さんは何を送りましたか？ | 鈴本さんは何を送りましたか？
会議はいつですか？ | 会議はいつでしたか？
荷物はいつ届きますか？ | 荷物はいつ届きましたか？
鈴木さんからのメールは？ | 鈴木さんへのメールは？
¿Quién pagó a Lucía? | ¿Quién pagó Lucía?
Qui a répondu à Léa ? | Qui n'a pas répondu à Léa ?
Où est la tâche ? | Où est la tache ?
Kto zapłacił Annie? | Komu zapłaciła Anna?
Ayşe parayı ödedi mi? | Ayşe parayı ödemedi mi?
小王给小李发了什么？ | 小李给小王发了什么？
राम ने काम किया? | राम ने कम किया?
Did I pay the invoice in March? | Did I pay the March invoice?
Did Anna book my flight? | Did Anna book a flight?
What is my address? | What is the address?
Who was paid by Anna? | Who paid Anna?
Who was Anna paid by? | Who did Anna pay?
Who was Anna paid by? | Who was paid by Anna?
What was sent to Anna? | What did Anna send?
What was Anna sent? | What did Anna send?
Who was sent the invoice? | Who sent the invoice?
Who sent me the invoice? | Who did I send the invoice?
Did Anna email the contract? | Did Anna write the contract?
Who sent the report? | Who wrote the report?
What is the date of the concert? | What is the time of the concert?
When is the Berlin flight? | When is the flight from Berlin?
Show Anna's emails | Show emails to Anna
Show Anna's emails | Show emails about Anna
Show the Acme invoice | Show the invoice to Acme
Show the invoice from the garage | Show the invoice for the garage
What is the total price? | What is the unit price?
What is the total cost of the tickets? | What is the cost of the ticket?
What is the net amount of the invoice? | What is the amount of the invoice?
What is the monthly rent? | What is the yearly rent?
What is the fee for? | How much is the fee for?
What is the reason for the fee? | How much is the fee?
When must I pay the tax return? | When must I submit the tax return?
When is the invoice due? | When was the invoice due?
When is the deadline to register? | When is the deadline to cancel?
When can I cancel? | By when can I cancel?
When can I cancel? | When must I cancel?
Can I cancel? | Should I cancel?
Where can I park? | Where must I park?
Is the invoice being paid? | Is the invoice paid?
Is Anna paid? | Has Anna paid?
Did Anna sign up? | Did Anna sign?
Did Anna check in? | Did Anna check out?
Did Anna call off the meeting? | Did Anna call the meeting?
Did Anna pick up the gift? | Did Anna pick the gift?
Did Anna ask for Ben? | Did Anna ask Ben?
Did Anna come to the decision? | Did Anna come?
Did Anna call me? | Did Anna call?
Who paid me? | Who paid?
How much does Tom owe me? | How much do I owe Tom?
Did Anna reply to me? | Did I reply to Anna?
Did Anna reply to Ben? | Did Anna reply?
Did Anna get my email? | Did Anna write?
Did Anna read the email about rent? | Did Anna write about rent?
Did I get an email from Anna? | Did Anna get an email from me?
Any news from Anna? | Any news about Anna?
Any new emails from Anna? | Any emails from Anna?
What was the last email from Anna? | What was the first email from Anna?
When did Tom last write? | When did Tom write?
Who is Anna meeting? | Who is meeting Anna?
Who is Anna paying? | Who is paying Anna?
Is Anna still coming? | Is Anna not coming?
Has the rent been increased? | Will the rent be increased?
Did the landlord increase the rent? | Did the rent increase the landlord?
What is the start date of the lease? | What is the end date of the lease?
When does the flight arrive? | When does the flight depart?
Was it paid by Friday? | Was it paid on Friday?
Was the invoice paid by card? | Was the card paid by invoice?
What did Anna say on Monday? | What did Anna say about Monday?
What did Anna say on the call? | What did Anna say about the call?
What did Anna say on Slack? | What did Anna say about Slack?
What did Anna say in the meeting? | What did Anna say about the meeting?
Who is the client's lawyer? | Who is the lawyer's client?
Did Anna send the photos of Ben? | Did Anna send Ben the photos?
Did Anna send the invoice from Acme? | Did Anna send Acme the invoice?
Did Anna send the Acme invoice? | Did Anna send Acme the invoice?
Did Anna send the bank the form? | Did Anna send the bank form?
Did Anna send the form to the bank? | Did Anna send the bank form?
Did Anna send the form from the bank? | Did Anna send the bank the form?
What is the price per night? | What is the price per week?
Who has the contract? | Who had the contract?
Who has to pay? | Who has paid?
Who had to pay? | Who has to pay?
Does Anna have the key? | Did Anna have the key?
Did I have to pay? | Do I have to pay?
How did I pay? | How do I pay?
Did Anna accept the invite? | Did Anna send the invite?
Did Anna complete the form? | Did Anna fill in the order?
Who booked the hotel? | Who is booking the hotel?
How much did I spend? | What did I buy?
How much do I owe? | How much did I owe?
What is the flat fee? | What is the apartment fee?
When is the holiday? | When are the holidays?
Which invoices are outstanding? | Which invoices are overdue?
Did Anna get paid? | Did Anna pay?
Did we get the refund? | Did I send the refund?
Was the meeting moved to Friday? | Was the Friday meeting moved?
Did Anna move the meeting to Friday? | Did Anna move Friday's meeting?
Did Anna move the meeting from Friday? | Did Anna move the meeting to Friday?
When is Anna's meeting? | When is the meeting about Anna?
What is the budget for 2024? | What is the budget of 2025?
What is the invoice number? | What is the number of invoices?
Who is the gift for? | Who is the gift from?
Who is the invoice from? | Who is the invoice to?
Who is Anna from? | Who sent Ben?
Where is the package from? | Where is the package?
Did Anna say no? | Did Anna say?
Did Anna tell me? | Did Anna say?
Hat der Kunde den Chef angerufen? | Hat den Kunden der Chef angerufen?
Hat die Bank der Firma geschrieben? | Hat der Bank die Firma geschrieben?
Was schuldet Jonas mir? | Was schulde ich Jonas?
Hat Jonas mir geschrieben? | Habe ich Jonas geschrieben?
Hat Jonas angerufen? | Ruft Jonas an?
Hat Jonas zugesagt? | Hat Jonas gesagt?
Hat Jonas sich angemeldet? | Hat Jonas sich abgemeldet?
Wer bezahlt die Rechnung? | Wer hat die Rechnung bezahlt?
Wer wird die Rechnung bezahlen? | Wer hat die Rechnung bezahlt?
Wer bekommt das Paket? | Wer hat das Paket bekommen?
Wird Jonas das Paket bekommen? | Hat Jonas das Paket bekommen?
Wann wird die Rechnung bezahlt? | Wann wurde die Rechnung bezahlt?
Ist Jonas bezahlt? | Hat Jonas bezahlt?
Was hat Jonas zum Vermieter gesagt? | Was hat Jonas über den Vermieter gesagt?
Was hat Jonas zum Makler gesagt? | Was hat Jonas über den Makler gesagt?
Was ist meine Adresse? | Was ist die Adresse?
Zeig die Rechnung vom Kunden | Zeig die Rechnung für den Kunden
Wann geht Jonas? | Wann fährt Jonas?
Wo ist der Schlüssel? | Wo sind die Schlüssel?
Кто мне должен? | Кому я должен?
Сколько мне должен Олег? | Сколько я должен Олегу?
Что мне написал Олег? | Что я написал Олегу?
Олег мне заплатил? | Олег заплатил?
Какой мой адрес? | Какой адрес?
Какой у меня адрес? | Какой адрес?
Что Олег писал про договор? | Что Олег писал насчет договоров?
Что писали про Иванова? | Что писали об Ивановой?
что писали про иванова? | что писали об ивановой?
Когда начинается курс? | Когда начался курс?
Есть письма от банка? | Есть письма для банка?
Кто отправил клиенту счет? | Кто отправил заказчика счет?
Когда нужно оплатить счет? | Когда можно оплатить счет?
Сколько стоит билет? | Сколько стоят билеты?
Скільки мені винен Тарас? | Скільки я винен Тарасу?
Коли починається курс? | Коли закінчується курс?
Що надіслав Тарас? | Що надіслали Тарасу?
מה הכתובת שלי? | מה הכתובת?
מה הכתובת שלי? | מה הכתובת שלה?
מי שילם לי? | מי שילם?
מה דנה שלחה לי? | מה שלחתי לדנה?
באיזו שעה הפגישה? | באיזה יום הפגישה?
מתי הפגישה שלי? | מתי הפגישה שלו?
"""


def rows(table):
    return [tuple(line.split(" | ")) for line in table.strip().splitlines()]
