-- CreateTable
CREATE TABLE "guardrails" (
    "metalakeId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "comment" TEXT,
    "tagId" INTEGER,
    "value" TEXT,
    "scope" TEXT,
    "content" JSON NOT NULL,

    CONSTRAINT "guardrails_pkey" PRIMARY KEY ("metalakeId","position")
);

-- CreateTable
CREATE TABLE "guardrail_exceptions" (
    "metalakeId" INTEGER NOT NULL,
    "guardrailPosition" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "userId" INTEGER,
    "groupId" INTEGER,
    "roleId" INTEGER,

    CONSTRAINT "guardrail_exceptions_pkey" PRIMARY KEY ("metalakeId","guardrailPosition","position")
);

-- CreateIndex
CREATE INDEX "guardrails_tagId_metalakeId_idx" ON "guardrails"("tagId", "metalakeId");

-- CreateIndex
CREATE INDEX "guardrail_exceptions_userId_metalakeId_idx" ON "guardrail_exceptions"("userId", "metalakeId");

-- CreateIndex
CREATE INDEX "guardrail_exceptions_groupId_metalakeId_idx" ON "guardrail_exceptions"("groupId", "metalakeId");

-- CreateIndex
CREATE INDEX "guardrail_exceptions_roleId_metalakeId_idx" ON "guardrail_exceptions"("roleId", "metalakeId");

-- AddForeignKey
ALTER TABLE "guardrails" ADD CONSTRAINT "guardrails_metalakeId_fkey" FOREIGN KEY ("metalakeId") REFERENCES "metalakes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "guardrails" ADD CONSTRAINT "guardrails_metalakeId_tagId_fkey" FOREIGN KEY ("metalakeId", "tagId") REFERENCES "tags"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "guardrail_exceptions" ADD CONSTRAINT "guardrail_exceptions_metalakeId_guardrailPosition_fkey" FOREIGN KEY ("metalakeId", "guardrailPosition") REFERENCES "guardrails"("metalakeId", "position") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "guardrail_exceptions" ADD CONSTRAINT "guardrail_exceptions_metalakeId_userId_fkey" FOREIGN KEY ("metalakeId", "userId") REFERENCES "users"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "guardrail_exceptions" ADD CONSTRAINT "guardrail_exceptions_metalakeId_groupId_fkey" FOREIGN KEY ("metalakeId", "groupId") REFERENCES "groups"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "guardrail_exceptions" ADD CONSTRAINT "guardrail_exceptions_metalakeId_roleId_fkey" FOREIGN KEY ("metalakeId", "roleId") REFERENCES "roles"("metalakeId", "id") ON DELETE CASCADE ON UPDATE CASCADE;
